"""The recipe for the English model that ships in the wheel."""
