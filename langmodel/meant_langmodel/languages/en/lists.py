"""Reads the word list files in this package."""

from pathlib import Path


def read_entries(name: str) -> list[str]:
    """Return the lines of the file `name`, without comments and blank lines."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
