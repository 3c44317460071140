"""Maps corrections to the source, and applies them."""
