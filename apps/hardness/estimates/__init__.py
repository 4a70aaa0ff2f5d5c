"""A search's length and features, from a short run of it."""
