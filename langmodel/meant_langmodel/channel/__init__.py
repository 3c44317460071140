"""P(typed | meant): the candidate edits and their probabilities."""
