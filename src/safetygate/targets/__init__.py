"""A target is the thing under test, such as a server or a function. It takes a request and gives a raw reply."""
