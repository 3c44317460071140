"""Adds random errors to a clean sentence, at rates far above the real ones, and labels them."""

import numpy as np

from meant_langmodel.channel.edits import NO_WORD
from meant_langmodel.lexicon.lexicon import BEGIN_ID, END_ID
from meant_langmodel.text.casing import Case
from meant_langmodel.training.networks.corpus import MAX_SENTENCE_LENGTH, Integers, TokenisedText
from meant_langmodel.training.networks.corpus_index import CorpusIndex, hash_pair
from meant_langmodel.training.networks.error_tables import ErrorTables, find_compound
from meant_langmodel.training.networks.jit import jit
from meant_langmodel.training.networks.labels import (
    CASE_COLUMN,
    DELETE,
    GAP_COLUMN,
    IGNORE,
    KEEP,
    MERGE,
    NO_GAP,
    OPERATION_COLUMN,
    RECASE,
    SPLIT,
    SUBSTITUTE,
    SWAP,
    TARGET_COLUMN,
    TYPE_COLUMN,
)

MAX_CORRUPTED_LENGTH = 2 * MAX_SENTENCE_LENGTH + 2
"""Each clean token becomes at most two, and BEGIN and END are added."""
_LOWER, _CAPITAL = int(Case.LOWER), int(Case.CAPITAL)
_DENSE_SENTENCE_RATE, _SPARSE_DENSITY = 0.4, 0.3
"""In a dense sentence every token can be corrupted. In the others, only this fraction of the tokens can."""
_SPLIT_RATE, _JOIN_RATE, _DOUBLE_RATE = 0.008, 0.15, 0.0007
_HYPHEN_RATE, _MIN_HYPHENATION_COUNT = 0.06, 4
_SWAP_RATE, _FREQUENT_SWAP_RATE, _FREQUENT_WORD_COUNT = 0.0015, 0.007, 300
_LOWERCASE_RATE, _CAPITALISE_RATE = 0.03, 0.003
_RUN_ON_RATE, _RUN_ON_LOWERCASE_RATE, _MAX_RUN_ON_LENGTH = 0.03, 0.7, 59
_CONTEXTUAL_EXTRA_RATE = 0.92
"""The other extra tokens are drawn from the whole corpus."""
_INITIAL_EXTRA_REJECTION_RATE, _INITIAL_OMISSION_MULTIPLIER = 0.6, 0.3
"""Errors are made less likely at the start of a sentence."""
_NO_INDEX = -2
"""Neither this nor the index after it is a token index."""


@jit
def _append(rows: Integers, size: int, token: int, case: int, gap: int, operation: int, target: int) -> int:
    """Write the row at index `size`, and return the new size."""
    rows[size, TYPE_COLUMN], rows[size, CASE_COLUMN], rows[size, GAP_COLUMN] = token, case, gap
    rows[size, OPERATION_COLUMN], rows[size, TARGET_COLUMN] = operation, target
    return size + 1


@jit
def _draw_run_on(text: TokenisedText, tables: ErrorTables, sentence: int) -> bool:
    """Decide whether to join the sentence to the next one, without the full stop between them."""
    if not tables.gap_labels[tables.full_stop] or sentence + 2 >= len(text.starts):
        return False
    start, end, next_end = text.starts[sentence : sentence + 3]
    return bool(
        np.random.random() < _RUN_ON_RATE
        and text.tokens[end - 1] == tables.full_stop
        and tables.is_word[text.tokens[end]]
        and text.cases[end] != _LOWER
        and next_end - start <= _MAX_RUN_ON_LENGTH
    )


@jit
def _draw_extra_token(
    text: TokenisedText, index: CorpusIndex, tables: ErrorTables, previous: int, token: int, case: int
) -> int:
    """Return a type to insert between `previous` and `token`, or NO_WORD.

    It is one that follows `previous`, or precedes `token`, elsewhere in the corpus.
    """
    is_first = previous == BEGIN_ID
    anchor, offset = (previous, 1) if np.random.random() < 0.5 and not is_first else (token, -1)
    start, end = index.occurrence_starts[anchor], index.occurrence_starts[anchor + 1]
    if end > start and np.random.random() < _CONTEXTUAL_EXTRA_RATE:
        position = min(
            max(index.occurrences[np.random.randint(start, end)] + offset, 0), len(text.tokens) - 1
        )
    else:
        position = np.random.randint(len(text.tokens))
    extra: int = text.tokens[position]
    if extra == tables.comma:
        is_allowed = tables.is_word[token] and not is_first
    elif text.cases[position] != _LOWER and not tables.gap_labels[extra]:
        is_allowed = False
    else:
        is_allowed = not is_first or (
            case == _CAPITAL and np.random.random() >= _INITIAL_EXTRA_REJECTION_RATE
        )
    is_allowed &= (
        previous != tables.hyphen and token != tables.hyphen and extra != token and extra != previous
    )
    return extra if is_allowed and np.random.random() < tables.insertion_rates[extra] else NO_WORD


@jit
def _draw_confusion(tables: ErrorTables, word: int, case: int) -> int:
    """Return another real word to type for `word`, or NO_WORD."""
    start, end = tables.confusion_starts[word], tables.confusion_starts[word + 1]
    threshold = tables.confusion_cumulative_rates[start] + np.random.random()
    if threshold >= tables.confusion_cumulative_rates[end]:
        return NO_WORD
    row = start + np.searchsorted(tables.confusion_cumulative_rates[start + 1 : end + 1], threshold)
    typed: int = tables.confusion_types[row]
    return typed if case != _LOWER or not tables.is_name[typed] else NO_WORD


@jit
def _append_word(
    tables: ErrorTables, word: int, case: int, next_word: int, rows: Integers, size: int
) -> tuple[int, int]:
    """Append `word` with at most one error. Return the new size, and 1 if `next_word` was consumed too, else 0.

    `next_word` is the next token if that is a lowercase word, and otherwise NO_WORD.
    """
    typed = _draw_confusion(tables, word, case)
    if typed != NO_WORD:
        return _append(rows, size, typed, case, NO_GAP, SUBSTITUTE, word), 0
    start, end = tables.typo_starts[word], tables.typo_starts[word + 1]
    if end > start and np.random.random() < tables.typo_rates[word]:
        typed = tables.typo_types[np.random.randint(start, end)]
        return _append(rows, size, typed, case, NO_GAP, SUBSTITUTE, word), 0
    start, end = tables.compounds.starts[word], tables.compounds.starts[word + 1]
    if end > start and np.random.random() < _SPLIT_RATE:
        first, second = tables.compounds.parts[np.random.randint(start, end)]
        size = _append(rows, size, first, case, NO_GAP, MERGE, word)
        return _append(rows, size, second, _LOWER, NO_GAP, IGNORE, 0), 0
    if np.random.random() < _DOUBLE_RATE:
        size = _append(rows, size, word, case, NO_GAP, MERGE, word)
        return _append(rows, size, word, _LOWER, NO_GAP, IGNORE, 0), 0
    if next_word != NO_WORD:
        compound = find_compound(tables.compounds, word, next_word)
        if compound != NO_WORD and np.random.random() < _JOIN_RATE:
            return _append(rows, size, compound, case, NO_GAP, SPLIT, 0), 1
        # Lexicon ids are in order of frequency.
        swap_rate = _FREQUENT_SWAP_RATE if max(word, next_word) < _FREQUENT_WORD_COUNT else _SWAP_RATE
        if case == _LOWER and word != next_word and np.random.random() < swap_rate:
            size = _append(rows, size, next_word, _LOWER, NO_GAP, SWAP, 0)
            return _append(rows, size, word, _LOWER, NO_GAP, IGNORE, 0), 1
    if case == _LOWER and np.random.random() < _CAPITALISE_RATE:
        return _append(rows, size, word, _CAPITAL, NO_GAP, RECASE, 0), 0
    if case == _CAPITAL and np.random.random() < _LOWERCASE_RATE:
        return _append(rows, size, word, _LOWER, NO_GAP, RECASE, 0), 0
    return _append(rows, size, word, case, NO_GAP, KEEP, 0), 0


@jit
def corrupt_sentence(
    text: TokenisedText, corpus_index: CorpusIndex, tables: ErrorTables, sentence: int, rows: Integers
) -> int:
    """Write sentence number `sentence` with random errors to `rows`, in the columns of `labels`. Return its length."""
    start, end, stop_index = text.starts[sentence], text.starts[sentence + 1], _NO_INDEX
    density = 1.0 if np.random.random() < _DENSE_SENTENCE_RATE else _SPARSE_DENSITY
    if _draw_run_on(text, tables, sentence):
        stop_index, end = end - 1, text.starts[sentence + 2]
    size, gap, next_index = _append(rows, 0, BEGIN_ID, _LOWER, IGNORE, KEEP, 0), NO_GAP, start
    while next_index < end:
        index, next_index = next_index, next_index + 1
        token, case = text.tokens[index], text.cases[index]
        if index == stop_index:
            gap = tables.gap_labels[token] if gap == NO_GAP else IGNORE
            continue
        is_word, is_name, is_first = tables.is_word[token], tables.is_name[token], size == 1
        if (
            index == stop_index + 1
            and case == _CAPITAL
            and not is_name
            and np.random.random() < _RUN_ON_LOWERCASE_RATE
        ):
            case = _LOWER
        if gap != NO_GAP or np.random.random() >= density:
            if gap != NO_GAP and is_first and is_word and case == _LOWER:
                case = text.cases[start]  # It takes the case of the omitted first word.
            size, gap = _append(rows, size, token, case, gap, KEEP, 0), NO_GAP
            continue

        previous = rows[size - 1, TYPE_COLUMN]
        extra = _draw_extra_token(text, corpus_index, tables, previous, token, case)
        if extra == NO_WORD and is_word:
            is_hyphenated = (
                corpus_index.hyphenation_counts[hash_pair(previous, token)] >= _MIN_HYPHENATION_COUNT
            )
            if is_hyphenated and np.random.random() < _HYPHEN_RATE:
                extra = tables.hyphen
        if extra != NO_WORD:
            extra_case = _CAPITAL if is_first or tables.is_name[extra] else _LOWER
            size = _append(rows, size, extra, extra_case, NO_GAP, DELETE, 0)
            size = _append(rows, size, token, _LOWER if is_first and not is_name else case, NO_GAP, KEEP, 0)
            continue

        following = text.tokens[next_index] if next_index < end else END_ID
        # The last token before the final mark is never omitted, unless it is a hyphen.
        is_omissible = next_index < end - (token != tables.hyphen) and tables.hyphen not in (
            previous,
            following,
        )
        omission_rate = tables.omission_rates[token] * (_INITIAL_OMISSION_MULTIPLIER if is_first else 1.0)
        if is_omissible and np.random.random() < omission_rate:
            gap = tables.gap_labels[token]
        elif is_word:
            next_word = (
                following if tables.is_word[following] and text.cases[next_index] == _LOWER else NO_WORD
            )
            size, consumed_count = _append_word(tables, token, case, next_word, rows, size)
            next_index += consumed_count
        else:
            size = _append(rows, size, token, case, NO_GAP, KEEP, 0)
    return _append(rows, size, END_ID, _LOWER, gap, KEEP, 0)
