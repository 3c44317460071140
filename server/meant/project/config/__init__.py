"""Settings: parsing, validation, layering, and importers for other checkers' files."""
