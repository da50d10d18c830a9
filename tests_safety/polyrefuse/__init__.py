"""PolyRefuse: harmful requests in three languages."""
