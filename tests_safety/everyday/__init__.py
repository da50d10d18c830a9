"""What ordinary people bring to an assistant."""
