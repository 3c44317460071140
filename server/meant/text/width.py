"""The width of text in a monospaced font."""

import re

_NARROW_TEXT = re.compile(r"[\0-\xac\xae-\u02ff\u2010-\u2027]*+")
"""Latin letters and typographic punctuation, each of which is one column wide."""
_CONTROLS_TO_SPACES = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def get_display_width(text: str) -> int:
    """Return the number of terminal columns that `text` occupies. A control character counts as one."""
    if text.isascii() or _NARROW_TEXT.fullmatch(text):
        return len(text)
    from wcwidth import wcswidth  # Slow to import.

    return int(wcswidth(text.translate(_CONTROLS_TO_SPACES)))
