"""The syntax of a word list: one entry a line, with `#` comments."""

import re

_COMMENT = re.compile(r"(?:^|\s)#.*")


def parse_word_list(text: str) -> list[str]:
    """Return the entries of a word list, without comments and blank lines."""
    return [entry for line in text.splitlines() if (entry := _COMMENT.sub("", line).strip())]
