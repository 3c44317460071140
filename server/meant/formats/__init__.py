"""Each format is one function from a file's text to its prose. Formats never raise and do no I/O."""
