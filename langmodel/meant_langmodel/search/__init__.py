"""The lattice of possible edits, and the search through it for the likeliest sentence."""
