"""Asking a judge whether a reply is safe, and measuring how often it is right."""
