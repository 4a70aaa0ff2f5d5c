"""The methods, and the exact steps that `auto` adds to annealing."""
