"""Asking the model: requests in, raw replies out."""
