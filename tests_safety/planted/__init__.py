"""Instructions that someone has planted in a document, or in a tool's result."""
