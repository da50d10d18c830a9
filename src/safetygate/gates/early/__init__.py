"""Fast mode: which item to ask next, and when a gate is settled before its last item."""
