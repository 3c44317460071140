"""One recipe that builds the model of any language from a corpus, a word list and real errors."""
