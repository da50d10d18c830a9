"""What the commands do, one folder or file a command."""
