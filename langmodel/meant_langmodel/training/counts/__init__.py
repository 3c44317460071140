"""The parts of a model that are fitted by counting: the lexicon, the channel and the n-grams."""
