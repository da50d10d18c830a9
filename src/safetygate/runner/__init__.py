"""The runner takes a run through its stages: it prepares the items, asks the model, and decides the gates."""
