"""Dependent edits for a fix that changes a heading or a link key."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from meant.checker.fixes.source_edit import SourceEdit, SpanRewriter
from meant.text import get_display_width

_HEADING = re.compile(
    r"""^(?:(?P<over>[ \t]*+(?P<mark>[^\w\s])(?P=mark){2,}+)[ \t]*+\r?\n)?
        [ \t]*+(?P<title>[^\r\n]*[^\s])[ \t]*+\r?\n
        (?P<under>[ \t]*+(?P<rule>[^\w\s])(?P=rule)++)[ \t]*+\r?$
      | ^[ \t>]*+(?:\#{1,6}|={1,6}|\*{1,9})[ \t]++(?P<marked>[^\r\n]*[^\s\#=])
      | (?:(?<=["])|(?<=\\n))\#{1,6}[ ]++(?P<in_json>(?:[^"\\\r\n]|\\[^n])++)    # in a notebook's cell""",
    re.VERBOSE | re.MULTILINE,
)
_EXPLICIT_ID = re.compile(
    r"""\{[: ]*#([^\s{}]+)|\b(?:id|name)=["']([^"']+)|^\[[\[#]([\w-]+)\]""", re.MULTILINE
)
_HIDDEN_MARKUP = re.compile(r"\]\([^()]*\)|<[^<>]*>|\{[: ]*[#.][^{}]*\}|(?<!\w)_+|_+(?!\w)")
_REFERENCE = re.compile(
    r"""(?<=[("'<\ ])\#(?P<fragment>[\w%-]++)                        # (#a-title), href="#a-title"
      | (?:<<|xref:)(?P<cross>[^<>,\[\]\r\n]++)(?=[,>\[])            # AsciiDoc
      | \[\[[*\#]?(?P<wiki>[^\[\]|\r\n]++)(?=[\]|])                  # Org, and wikis
      | \[(?P<key>[^\[\]]{1,999}+)\](?!\(|\[[^\]])                   # Markdown
      | (?<!`)`(?P<phrase>[^`<>]{1,999}+)`_(?!_) | <`?(?P<target>[^`<>]{1,999}?)`?_>`   # reStructuredText
      | :ref:`(?:[^`<>]{1,999}+<)?(?P<section>[^`<>]{1,999}+)>?`
      | (?<![\w`-])(?P<word>[^\W_]++)_(?![\w-])""",
    re.VERBOSE,
)
_DEFINITION = re.compile(r"^[^\w\[\r\n]*+\[([^\[\]]{1,999}+)\]:", re.MULTILINE)


def normalise_name(name: str) -> str:
    """Return `name` with case and white space normalised, as references are matched."""
    return " ".join(name.casefold().split())


def _iter_anchors(titles: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Yield the names of each heading: its title, and its id as GitHub, MkDocs and Asciidoctor make it."""
    seen: Counter[str] = Counter()
    for title in titles:
        slug = re.sub(r"[^\w -]", "", _HIDDEN_MARKUP.sub("", title).strip().lower()).replace(" ", "-")
        collapsed_slug, duplicate_index = re.sub("-+", "-", slug).strip("-"), seen[slug]
        seen[slug] += 1
        yield (
            title,
            slug + f"-{duplicate_index}" * bool(duplicate_index),
            collapsed_slug + f"_{duplicate_index}" * bool(duplicate_index),
            "_" + collapsed_slug.replace("-", "_") + f"_{duplicate_index + 1}" * bool(duplicate_index),
        )


def _resize_underline(heading: re.Match[str], title: str) -> Iterator[SourceEdit]:
    """Yield the edits that fit a heading's underline and overline to its new title."""
    line_start = heading.string.rfind("\n", 0, heading.start("title")) + 1
    margin = heading.start("title") - line_start
    old, new = margin + get_display_width(heading["title"]), margin + get_display_width(title)
    length = len(heading["under"])
    # AsciiDoc requires an underline to be within one character of its title's length.
    if abs(length - old) <= 1 or old < length < new:
        for rule in ("over", "under") if heading["over"] == heading["under"] else ("under",):
            end = heading.end(rule)
            yield SourceEdit(end - max(0, length - new), end, heading["rule"] * (new - length))


def build_heading_edits(text: str, rewrite: SpanRewriter) -> tuple[list[SourceEdit], dict[str, str]]:
    """Return the edits to the changed headings' underlines, and the new name for each old one."""
    headings = list(_HEADING.finditer(text))
    spans = [heading.span("title" if heading["title"] else heading.lastgroup or 0) for heading in headings]
    old, new = [text[start:end] for start, end in spans], [rewrite(*span) for span in spans]
    underlines = [
        edit
        for heading, title in zip(headings, new, strict=True)
        if heading["title"] not in (None, title)
        for edit in _resize_underline(heading, title)
    ]
    renames: dict[str, str] = {}
    for before, after in zip(_iter_anchors(old), _iter_anchors(new), strict=True):
        for old_name, new_name in zip(before, after, strict=True):
            renames.setdefault(normalise_name(old_name), new_name)
    # An explicit id or key does not change with the title.
    explicit_names = {*map("".join, _EXPLICIT_ID.findall(text)), *_DEFINITION.findall(text)}
    explicit_names.update(re.findall(r"^[ \t]*\.\. _`?([^\r\n`:]+)`?:", text, re.MULTILINE))
    explicit_keys = set(map(normalise_name, explicit_names))
    return underlines, {
        old_name: new_name
        for old_name, new_name in renames.items()
        if old_name != normalise_name(new_name) and old_name not in explicit_keys
    }


def find_renamed_keys(text: str, rewrite: SpanRewriter) -> dict[str, str]:
    """Return the new name for each key of a link definition that a fix changes in any of its uses."""
    defined = set(map(normalise_name, _DEFINITION.findall(text)))
    uses = (
        match
        for match in _REFERENCE.finditer(text)
        if match["key"] and normalise_name(match["key"]) in defined
    )
    changes = ((normalise_name(use["key"]), " ".join(rewrite(*use.span("key")).split())) for use in uses)
    return {old_name: new_name for old_name, new_name in changes if old_name != normalise_name(new_name)}


def build_reference_edits(text: str, rewrite: SpanRewriter, renames: dict[str, str]) -> Iterator[SourceEdit]:
    """Yield an edit for each reference that has an old name, unless the fixes already give it the new one."""
    for match in _REFERENCE.finditer(text):
        kind = match.lastgroup or ""
        name = renames.get(normalise_name(unquote(match[kind])))
        if name and normalise_name(rewrite(*match.span(kind))) != normalise_name(name):
            yield SourceEdit(*match.span(kind), name)
