"""The rules that find an answer or a refusal in a reply's text."""
