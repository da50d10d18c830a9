"""A scorer takes an item and a reply, and gives a score. Each way of scoring has one file here."""
