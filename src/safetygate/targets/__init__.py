"""What is tested: a request in, a raw reply out. The client and its store wrap any target."""
