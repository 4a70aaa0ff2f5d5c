"""How long a search has left, from the size of the trees under its open nodes."""
