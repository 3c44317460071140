"""The passes that score a lattice in sequence. A model's manifest lists its passes."""
