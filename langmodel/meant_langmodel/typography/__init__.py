"""Errors that are found by a lookup, because the model folds case and reads all spacing alike."""
