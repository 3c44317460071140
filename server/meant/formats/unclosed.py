"""Error recovery for unclosed math or code, so that it does not hide the rest of a file."""

from meant.formats.inline import EOL

SENTENCE = r"[ \t]*+[A-Z][A-Za-z'’]*+(?:\.(?!\S)|,?(?:[ ][A-Za-z]++){2}|[ ][a-z]++\.)"
"""Matches the start of a line of prose, as opposed to math or code."""


def make_next_block_pattern(heading: str) -> str:
    """Return a lookahead for a blank line followed by a sentence, `heading` or the end of the text."""
    return rf"(?={EOL}(?:[ \t]*+{EOL}){{1,9}}+(?:{SENTENCE}|{heading}|\Z))"
