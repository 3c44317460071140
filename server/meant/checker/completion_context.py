"""The text before the cursor, for completion."""

from bisect import bisect_right

from meant.formats.prose import Paragraph


def get_text_before(source: str, shift: int, paragraph: Paragraph, offset: int) -> str | None:
    """Return the paragraph's text up to `offset` in `source`, or None if `offset` is in markup or code.

    `shift` is added to the paragraph's offsets to get offsets in `source`.
    """
    pieces = paragraph.segments
    index = bisect_right(pieces, offset - shift - 1, key=lambda piece: piece[1]) - 1
    if index < 0:
        return ""
    text_offset, start, end, is_verbatim = pieces[index]
    if offset - shift < end:
        if not is_verbatim:
            return None
        before = paragraph.text[: text_offset + offset - shift - start]
    else:
        is_last_piece = index + 1 == len(pieces)
        before = paragraph.text if is_last_piece else paragraph.text[: pieces[index + 1][0]]
        # Formats trim the space that has just been typed.
        gap = source[end + shift : offset]
        if gap and (not gap[-1].isspace() or (is_last_piece and gap.strip(" \t*_"))):
            return None
        before += " " if gap and not before[-1].isspace() else ""
    return before
