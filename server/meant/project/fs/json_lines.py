"""The line format that the baseline and the dismissals share."""

import json
from collections.abc import Iterator
from typing import Any


def parse_json_lines(text: str) -> Iterator[tuple[int, Any]]:
    """Yield the number and value of each line that is not blank or a comment. An invalid line's value is None."""
    for line_number, line in enumerate(text.splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            value = None
        yield line_number, value
