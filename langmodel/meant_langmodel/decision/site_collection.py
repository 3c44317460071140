"""Converts a scored lattice into the error sites of each sentence."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from meant_langmodel.decision.error_site import Candidate, ErrorSite
from meant_langmodel.decision.kinds import ERROR_KINDS, get_kind_indexes
from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.search.lattice import Lattice
from meant_langmodel.text.tokens import NUMBER, Token, is_word

_MAX_NAME_LIKE_LENGTH = 6
_CLOSING_PUNCTUATION = frozenset(".,;:!?)")


def collect_error_sites(
    sentences: Sequence[str], lattice: Lattice, passes: Sequence[str], lexicon: Lexicon
) -> list[tuple[ErrorSite, ...]]:
    """Return each sentence's error sites in order: one per non-word, and one per token and error kind with an edit.

    `passes` names the passes that ran. Each has stored its score in the feature of the same name.
    """
    batch, edits, features = lattice.batch, lattice.edits, lattice.features
    token_indexes, lengths, error_types, rates = (
        column.tolist() for column in (edits.token_index, edits.length, edits.error_type, edits.channel)
    )
    odds, pass_counts, capital, quoted = (
        features[name].tolist() for name in ("odds", "passes", "capital", "quoted")
    )
    scores = np.column_stack([features[name] for name in passes]).tolist()
    words, kinds = edits.get_phrases(lexicon.keys), get_kind_indexes(lattice).tolist()

    nonwords = np.flatnonzero(batch.nonword & lattice.is_in_script).tolist()
    rows_by_site: dict[tuple[int, str], list[int]] = {
        (token_index, "nonword"): [] for token_index in nonwords
    }
    for row in np.argsort(-features["odds"], kind="stable").tolist():
        rows_by_site.setdefault((token_indexes[row], ERROR_KINDS[kinds[row]]), []).append(row)

    def build_sites(sentence_index: int, site_keys: Iterator[tuple[int, str]]) -> Iterator[ErrorSite]:
        text, first_index = sentences[sentence_index], batch.starts.item(sentence_index) + 1
        tokens = lexicon.language.tokenizer.tokenize(text)
        for token_index, kind in site_keys:
            rows, index = rows_by_site[token_index, kind], token_index - first_index
            if not (range_tokens := _RANGE_SELECTORS.get(kind, _select_token)(tokens, index)):
                continue
            start, end = range_tokens[0].start, range_tokens[-1].end
            key = tokens[index].key if not rows or lengths[rows[0]] else ""
            candidates = (
                Candidate(
                    words[row],
                    lengths[row],
                    tokens[index + lengths[row] - 1].end,
                    error_types[row],
                    odds[row],
                    rates[row],
                    tuple(scores[row][: pass_counts[row]]),
                )
                for row in rows
            )
            yield ErrorSite(
                start,
                end,
                text[start:end],
                index,
                key,
                kind,
                last_pass=passes[max((pass_counts[row] for row in rows), default=1) - 1],
                spelling_logp=lattice.spelling_logp.item(token_index),
                uses_curly_apostrophe="'" not in text[start : end + 1]
                and any(mark in text for mark in "’“”"),
                looks_intentional=any(
                    quoted[row] or (len(key) <= _MAX_NAME_LIKE_LENGTH and capital[row]) for row in rows
                ),
                candidates=tuple(candidates),
            )

    sites: list[tuple[ErrorSite, ...]] = [()] * len(sentences)
    for sentence_index, site_keys in groupby(
        sorted(rows_by_site), lambda group: batch.sentence_index.item(group[0])
    ):
        sites[sentence_index] = tuple(build_sites(sentence_index, site_keys))
    return sites


def _select_token(tokens: list[Token], index: int) -> list[Token]:
    return [tokens[index]]


def _select_around_gap(tokens: list[Token], index: int) -> list[Token]:
    """Return the words on both sides of the gap before `tokens[index]`, or [] if no word can be inserted there."""
    before, *after = tokens[index - 1 : index + 1]
    if (
        after
        and before.end == after[0].start
        and after[0].key not in _CLOSING_PUNCTUATION
        and before.key != "("
    ):
        return []
    return [token for token in (before, *after) if is_word(token.key)]


def _select_with_neighbour(tokens: list[Token], index: int) -> list[Token]:
    """Return the word to delete with its next (else previous) word, or [] if it is attached to another token."""
    before, word, *after = tokens[index - 1 : index + 2]
    spaced = not after or word.end < after[0].start
    if before.end == word.start or not (spaced or after[0].key in _CLOSING_PUNCTUATION):
        return []
    if after and is_word(after[0].key):
        return [word, after[0]]
    return [before, word] if is_word(before.key) else []


def _select_before_comma(tokens: list[Token], index: int) -> list[Token]:
    """Return the word before the gap before `tokens[index]`, with the next token if that is a word too."""
    before, *after = tokens[index - 1 : index + 1]
    if not after or before.end == after[0].start or not _is_visible(before):
        return []
    return [before, *filter(_is_visible, after)]


def _select_spaced_words(tokens: list[Token], index: int) -> list[Token]:
    """Return the two words around the gap before `tokens[index]`, or [] if either token is not a word."""
    pair = _select_before_comma(tokens, index)
    return pair if len(pair) == 2 else []


def _select_with_comma(tokens: list[Token], index: int) -> list[Token]:
    """Return the comma `tokens[index]` and its neighbouring words, or [] if it is not spaced as a comma in prose."""
    before, comma, *after = tokens[index - 1 : index + 2]
    if not after or before.end < comma.start or comma.end == after[0].start or not _is_visible(before):
        return []
    return [before, comma, *filter(_is_visible, after)] if comma.end - comma.start == 1 else []


def _select_hyphenated(tokens: list[Token], index: int) -> list[Token]:
    """Return the hyphen `tokens[index]` and the two words that it joins, or [] if it joins anything else."""
    before, hyphen, *after = tokens[index - 1 : index + 2]
    is_joining = after and before.end == hyphen.start and hyphen.end == after[0].start
    return [before, *after] if is_joining and is_word(before.key) and is_word(after[0].key) else []


def _is_visible(token: Token) -> bool:
    return is_word(token.key) or token.key == NUMBER


_RANGE_SELECTORS = {
    "missing": _select_around_gap,
    "extra": _select_with_neighbour,
    "missing comma": _select_before_comma,
    "extra comma": _select_with_comma,
    "missing hyphen": _select_spaced_words,
    "extra hyphen": _select_hyphenated,
    "run-on": _select_spaced_words,
}
"""Selects the tokens of a finding's range, which must be visible words and have a non-empty replacement."""
