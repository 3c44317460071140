"""The model's vocabulary, and the user's word list."""
