"""Joins words that are hyphenated at the end of a line."""

import re
from collections.abc import Iterator

from meant.formats.prose import Paragraph, Prose, Substitution, substitute_spans

_LINE_END_HYPHEN = re.compile(r"-[ \t]*+[\r\n]")
_WORD_BREAK = re.compile(
    # A hyphen before a conjunction is suspended, as in "pre- and post-war".
    r"-(?<=[^\W\d_]{2}-)\s++(?!(?:and|or|nor|to|und|oder|bzw|et|ou|y|o)\s)(?=[a-zß-ÿ])"
)
_HYPHENATED_WORD = re.compile(r"(\w++)-[ \t]*+[\r\n]\W*+(\w++)")


def join_hyphenated_words(source: str, prose: Prose) -> Prose:
    """Return `prose` without the hyphen and line break inside each word that is wrapped across two lines."""
    if not _LINE_END_HYPHEN.search(source):
        return prose

    def iter_word_breaks(paragraph: Paragraph) -> Iterator[Substitution]:
        for match in _WORD_BREAK.finditer(paragraph.text):
            if _LINE_END_HYPHEN.match(source, paragraph.get_source_span(*match.span())[0]):
                yield *match.span(), ""

    return substitute_spans(source, prose, iter_word_breaks)


def split_hyphenated_word(source: str) -> tuple[str, ...]:
    """Return the two parts of the word in `source` if it is wrapped across two lines, and otherwise `()`.

    The hyphen may belong to the word, as in "well-known", which only a lexicon can tell.
    """
    match = _HYPHENATED_WORD.fullmatch(source)
    return match.groups() if match else ()
