"""Rules for text that an edit brings next to markup, a line start or a line end, where it could become syntax.

The rules are the union over all formats, since comments and notebooks embed one format in another.
"""

import re

from meant.formats.prose import Span
from meant_langmodel import OPAQUE

_WORD_START = re.compile(r"[^\W_]|[“‘„«¿¡]")
_INLINE_MARKUP_START = re.compile(
    r"``?[^\s`]|\*\*?[^\W_]|\$[^\s$]|\[[^\[\]\r\n]++\]\(|\\(?:emph|text\w\w|ref|cite)\{|<(?:[abi]|em|strong|code)\b"
)
"""Inline markup that means the same at the start of a line."""
_BLOCK_MARKER = re.compile(
    r"\(?(?:\d++|[a-zA-Z]|[ivx]{2,4})[.)](?!\S)|[A-Z]{3,9}:|(?:import|export) |(?:TODO|DONE|NEXT|WAITING) "
)
"""Text that starts like a word, yet opens a list item, an admonition or a module."""
_LONE_CHUNK = re.compile(r"\S*?[ \t]*+(?:[\r\n]|\\n|\Z)")
_WORD_END = re.compile(rf"(?:[^\W_]|[\u0300-\u036f{OPAQUE}])[,.;!?)’”»…]{{0,3}}\Z")

_OPENING_STYLE = re.compile(
    r"(?:(?P<delimiter>\*{1,3}|_{1,3}|~~|##?|[/+])|<(?P<tag>[biu]|em|strong|emphasis)>"
    r"|(?P<brace>\\(?:emph|underline|text(?:bf|it|sl|sc))\{|\{\\(?:bf|it|em) )|#(?:emph|strong)\[)\Z"
)


def can_start_line(new_source: str, old_source: str, *, is_after_space: bool) -> bool:
    """Return whether `new_source` is as safe as `old_source` at the start of a line or just inside markup."""
    if _BLOCK_MARKER.match(new_source):
        # A marker that is alone on its line may be plain text, and become a list item once a word follows.
        was_alone, is_alone = (bool(_LONE_CHUNK.match(source)) for source in (old_source, new_source))
        return bool(_BLOCK_MARKER.match(old_source)) and was_alone == is_alone
    if _WORD_START.match(new_source):
        return not _BLOCK_MARKER.match(old_source)
    if is_after_space and _INLINE_MARKUP_START.match(new_source):
        return True
    return _get_leading_punctuation(new_source) == _get_leading_punctuation(old_source)


def _get_leading_punctuation(source: str) -> str:
    return re.split(r"[^\W_]", source, maxsplit=1)[0]


def can_precede_markup(new_text: str, old_text: str) -> bool:
    """Return whether `new_text` is as safe as `old_text` at the end of a line or just before markup."""
    if _WORD_END.search(new_text[-4:]):
        return True
    return (
        _get_leading_punctuation(new_text[::-1]) == _get_leading_punctuation(old_text[::-1]) != new_text[::-1]
    )


def match_enclosing_style(source: str, start: int, end: int) -> Span:
    """Return `(start, end)` extended over the bold or italic markup, if any, that encloses exactly that span."""
    while opening := _OPENING_STYLE.search(source, max(0, start - 12), start):
        closing = opening["delimiter"] or (
            f"</{opening['tag']}>" if opening["tag"] else "}" if opening["brace"] else "]"
        )
        if not source.startswith(closing, end):
            break
        start, end = opening.start(), end + len(closing)
    return start, end
