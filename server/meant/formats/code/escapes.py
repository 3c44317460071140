"""Decodes escape sequences in strings."""

import html
import re

from meant_langmodel import OPAQUE

_CONTROLS = {"n": "\n", "r": "\n", "t": "\t", "\n": "", "\r\n": "", "\r": ""}
_CODE_POINT = re.compile(r"\\[uUx]\{?([\da-fA-F]{2,8})\}?")


def unescape(escape: str) -> str:
    """Decode an entity, a doubled quote or a backslash escape."""
    if escape[0] == "&":
        return html.unescape(escape)
    if escape[0] != "\\":
        return escape[0]
    if escape[1:] in _CONTROLS:
        return _CONTROLS[escape[1:]]
    if (number := _CODE_POINT.fullmatch(escape)) and (code_point := int(number[1], 16)) < 0x110000:
        # A high `\x` may be one byte of a character, which is best left as part of no word.
        return OPAQUE if escape[1] == "x" and code_point > 0x7F else max(chr(code_point), " ")
    if len(escape) == 2 and not escape[1].isalnum():
        return escape[1]
    return " " if "[" in escape or escape[1:] in ("0", "a", "f", "v") else OPAQUE
