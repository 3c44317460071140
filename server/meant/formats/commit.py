"""Git commit messages, including the comments and diff that git adds for the editor."""

import re

from meant.formats.mentions import iter_mentioned_words
from meant.formats.plain import add_lines
from meant.formats.prose import Prose, ProseBuilder, substitute_spans

_DIFF = re.compile(r"^(?:(?P<mark>\S++) -+ >8 -+|diff --git )", re.MULTILINE)
_HELP_COMMENT = re.compile(r"^([#;@!$%^&|:])[ \t].*+\n\1\r?$", re.MULTILINE)
"""In every locale, git's help has a comment line followed by an empty one. Lists the prefixes of `auto`."""
_SKIPPED = r"""(?xms)^(?:(?P<comment>MARK[^\n]*+)
      | ```.*?(?:\n```|\Z)
      | (?:[ ]{4}|\t)(?![ \t]*+[-*][ ])[^\n]*+                           # quoted code or output
      | (?:[A-Z][A-Za-z]*+(?:-[A-Za-z]++)++|Cc|Fixes|Closes|Link|Refs|Bug):[ ][^\n]*+)  # a trailer"""
# Generated merge subjects, then scope prefixes: "fix(parser)!: ", "net: ipv4: ", "[docs] ".
_SUBJECT = r"""(?x)\s*+(?:(?!MARK)(?:Merge[ ](?:branch|pull|remote-tracking|tag)[ ][^\n]*+
      | (?:(?:fixup|squash|amend)![ ]|[^\s:]++:[ ]|\[[^\]\n]*+\][ ]?){0,6}+)(?P<words>[^\n]*+))?"""
_QUOTED_SUBJECT = re.compile(r'(?:Revert|Reapply) "|(?:fixup|squash|amend)! ')
"""These subjects quote another commit's subject, which git matches verbatim."""


def _detect_comment_prefix(text: str, diff: re.Match[str] | None) -> str:
    """Return the comment prefix that git used in `text`, defaulting to `#`."""
    if diff and diff["mark"]:
        return diff["mark"]
    prefixes = _HELP_COMMENT.findall(text, 0, diff.start() if diff else len(text))
    return prefixes[-1] if prefixes else "#"


def parse(text: str, *, comment: str = "auto") -> Prose:
    """`comment` is git's `core.commentChar`: what a comment line begins with, or `auto`."""
    builder = ProseBuilder(text)
    diff = _DIFF.search(text)
    end = diff.start() if diff else len(text)
    comment_prefix = re.escape(_detect_comment_prefix(text, diff) if comment in ("auto", "") else comment)
    subject = re.compile(_SUBJECT.replace("MARK", comment_prefix)).match(text, 0, end)
    assert subject
    if subject["words"]:
        builder.role = "quotation" if _QUOTED_SUBJECT.match(subject[0].lstrip()) else "subject"
        add_lines(builder, *subject.span("words"))
        builder.role = "text"
    offset = subject.end()
    for skipped in re.compile(_SKIPPED.replace("MARK", comment_prefix)).finditer(text, offset, end):
        add_lines(builder, offset, skipped.start())
        offset = skipped.end()
        if skipped["comment"]:
            builder.add_comment(*skipped.span())
    add_lines(builder, offset, end)
    return substitute_spans(text, builder.build(), iter_mentioned_words)
