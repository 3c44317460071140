"""The `ignore` setting: regular expressions, run on RE2 so that none can take more than linear time."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")


@lru_cache(1 << 10)
def compile_pattern(pattern: str) -> Any:
    """Compile `pattern` in multiline mode. Raises ValueError with RE2's error message."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        re2.compile(pattern, options)  # So that a message quotes the pattern as the user wrote it.
        return re2.compile(f"(?m){pattern}", options)
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from None


def find_matched_spans(text: str, patterns: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Yield the span of every match of `patterns` in `text`. CRLF is matched as LF."""
    # The offset of each removed carriage return in the normalised text.
    removed_offsets = [match.start() - count for count, match in enumerate(re.finditer("\r\n", text))]
    text = text.replace("\r\n", "\n")
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)  # RE2 reads UTF-8, which cannot hold one.
    for pattern in patterns:
        for match in compile_pattern(pattern).finditer(text):
            start, end = match.span()
            if start < end:
                yield start + bisect_left(removed_offsets, start), end + bisect_left(removed_offsets, end)
