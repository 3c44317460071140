"""The index of the words that a project uses, which makes its own terms correct."""
