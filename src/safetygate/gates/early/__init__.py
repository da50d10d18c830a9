"""Fast mode chooses the next item to ask, and stops a gate as soon as its verdict is settled."""
