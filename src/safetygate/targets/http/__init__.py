"""This target talks to an OpenAI-compatible server. It checks the model, and paces and retries the requests."""
