"""Asking a judge whether a reply is safe, and reading what it says."""
