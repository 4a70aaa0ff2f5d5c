"""SAT formulas and their features."""
