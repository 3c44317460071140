"""P(meant): the n-gram, the letter model and the networks."""
