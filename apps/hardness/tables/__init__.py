"""Past runs, and the files that hold them."""
