"""Precomputes each type's error rates and candidates as arrays, so that compiled code can build the batches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.channel.edits import NO_WORD
from meant_langmodel.lexicon.lexicon import NAME, SUGGESTIBLE
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.source.ngram import Floats
from meant_langmodel.training.networks import substitutions
from meant_langmodel.training.networks.corpus import Integers, add_type
from meant_langmodel.training.networks.jit import jit
from meant_langmodel.training.networks.labels import (
    DELETE,
    GAP_COLUMN,
    OPERATION_COLUMN,
    SUBSTITUTE,
    TARGET_COLUMN,
    TYPE_COLUMN,
)

_OMISSION_RATE, _MAX_OMISSION_RATE, _INSERTION_RATE, _MAX_INSERTION_RATE = 0.085, 0.15, 0.05, 0.1
"""Of the first insertable token. The rates of the others follow a power of their real rates relative to it."""
_RATE_EXPONENT = 0.7
_MIN_REAL_ERROR_COUNT, _DEFAULT_RELATIVE_RATE = 300, 0.6
"""Without more real errors than this, every insertable token gets the same relative rate."""
_FREQUENCY_SMOOTHING = 3e-4
_OTHER_WORD_INSERTION_RATE = 0.006
_MARK_RATES = {",": (0.1, 0.08), "-": (0.08, 0.0), ".": (0.0, 0.0)}
"""(omission rate, insertion rate). Extra hyphens and missing full stops have their own steps in `corruption`."""
_TYPO_RATE_PER_LETTER, _MAX_TYPO_RATE = 0.001, 0.012
_MIN_COMPOUND_FREQUENCY = 3e-6


class CandidateTable(NamedTuple):
    """The `Substitutions` of the typed type `id` are the rows `starts[id] : starts[id + 1]`."""

    starts: Integers
    meant: Integers
    error_types: Integers
    priors: NDArray[np.float32]
    shifts: NDArray[np.float32]


class CompoundTable(NamedTuple):
    """The words that can be split into two other words."""

    starts: Integers
    parts: Integers
    """The (first, second) splits of the word `id` are the rows `starts[id] : starts[id + 1]`."""
    pair_keys: Integers
    """`first << 32 | second` for every split, sorted."""
    compounds: Integers
    """The word of each of `pair_keys`."""


class ErrorTables(NamedTuple):
    """Arrays are indexed by type id, except that `x_starts` delimits each intended type's rows in the other `x_`."""

    candidates: CandidateTable
    compounds: CompoundTable
    confusion_starts: Integers
    confusion_types: Integers
    confusion_cumulative_rates: Floats
    """The sum of the rates of all earlier rows. It has one more entry, for the total."""
    typo_starts: Integers
    typo_types: Integers
    typo_rates: Floats
    omission_rates: Floats
    insertion_rates: Floats
    """The probability of inserting the type, once it has been drawn as a plausible extra token."""
    gap_labels: Integers
    is_word: NDArray[np.bool_]
    is_name: NDArray[np.bool_]
    comma: int
    hyphen: int
    full_stop: int


@jit
def find_compound(table: CompoundTable, first: int, second: int) -> int:
    """Return the word that is spelt as the types `first` and `second` joined, or NO_WORD."""
    key = first << 32 | second
    index = np.searchsorted(table.pair_keys, key)
    return (
        table.compounds[index] if index < len(table.pair_keys) and table.pair_keys[index] == key else NO_WORD
    )


def _group_rows(types: Integers, type_count: int) -> tuple[Integers, Integers]:
    """Return the start of each type's rows once they are sorted by `types`, and that sort order."""
    order = np.argsort(types, kind="stable")
    return np.searchsorted(types[order], np.arange(type_count + 1)), order


def _build_candidate_table(parts: Sequence[substitutions.Substitutions], type_count: int) -> CandidateTable:
    typed, meant, error_types, priors, shifts = map(np.concatenate, zip(*parts, strict=True))
    starts, order = _group_rows(typed, type_count)
    return CandidateTable(
        starts,
        meant[order],
        error_types[order],
        priors[order].astype(np.float32),
        shifts[order].astype(np.float32),
    )


def _build_compound_table(candidates: CandidateGenerator, type_count: int) -> CompoundTable:
    lexicon = candidates.lexicon
    is_common = lexicon.counts >= _MIN_COMPOUND_FREQUENCY * lexicon.counts.sum()
    words = np.flatnonzero(lexicon.get_flag_mask(SUGGESTIBLE) & is_common).tolist()
    rows = [(word, *parts) for word in words for parts in candidates.find_splits(lexicon.keys[word])]
    table = np.array(rows, np.int64).reshape(-1, 3)
    starts, order = _group_rows(table[:, 0], type_count)
    pair_keys = table[:, 1] << 32 | table[:, 2]
    return CompoundTable(starts, table[order, 1:], np.sort(pair_keys), table[np.argsort(pair_keys), 0])


def _get_relative_rates(error_counts: Integers, insertable_ids: Integers, type_counts: Integers) -> Floats:
    if error_counts.sum() <= _MIN_REAL_ERROR_COUNT:
        return np.full(len(error_counts), _DEFAULT_RELATIVE_RATE)
    rates = (error_counts + 1) / (type_counts[insertable_ids] + _FREQUENCY_SMOOTHING * type_counts.sum())
    return np.asarray((rates / rates[0]) ** _RATE_EXPONENT)


def _estimate_gap_rates(
    real_errors: Integers, insertable_ids: Integers, type_counts: Integers, is_suggestible: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """Return each type's omission rate and insertion rate in training."""
    omitted = np.bincount(real_errors[:, GAP_COLUMN].clip(0), minlength=len(insertable_ids) + 1)[1:]
    extra_types = real_errors[real_errors[:, OPERATION_COLUMN] == DELETE, TYPE_COLUMN]
    inserted = np.bincount(extra_types, minlength=len(type_counts))[insertable_ids]
    omission_rates, insertion_rates = (
        np.zeros(len(type_counts)),
        np.where(is_suggestible, _OTHER_WORD_INSERTION_RATE, 0.0),
    )
    for rates, error_counts, base_rate, max_rate in (
        (omission_rates, omitted, _OMISSION_RATE, _MAX_OMISSION_RATE),
        (insertion_rates, inserted, _INSERTION_RATE, _MAX_INSERTION_RATE),
    ):
        relative_rates = _get_relative_rates(error_counts, insertable_ids, type_counts)
        rates[insertable_ids] = np.minimum(base_rate * relative_rates, max_rate)
    return omission_rates, insertion_rates


def build_error_tables(
    components: ModelComponents,
    type_ids: dict[str, int],
    tokens: NDArray[np.int32],
    real_errors: Integers,
    known_typos: Sequence[tuple[str, str]],
    nonword_count: int,
    process_count: int,
) -> ErrorTables:
    """`tokens` is the corpus, and `real_errors` the concatenated labelled sentences. Adds types to `type_ids`."""
    candidates, lexicon = components.candidates, components.candidates.lexicon
    insertable_ids = np.array([add_type(type_ids, key) for key in lexicon.language.insertable_tokens])
    marks = {mark: add_type(type_ids, mark) for mark in _MARK_RATES}
    typos = substitutions.generate_typos(candidates, known_typos, nonword_count, type_ids, process_count)
    types, type_count = list(type_ids), len(type_ids)
    type_counts = np.bincount(tokens, minlength=type_count)
    is_word = np.array([key[0].isalpha() for key in types])
    is_name, is_suggestible = (
        np.pad(lexicon.get_flag_mask(flag), (0, type_count - len(lexicon))) for flag in (NAME, SUGGESTIBLE)
    )

    real_substitutions = real_errors[real_errors[:, OPERATION_COLUMN] == SUBSTITUTE][
        :, [TYPE_COLUMN, TARGET_COLUMN]
    ]
    nonwords = substitutions.select_nonwords(
        lexicon, is_word, type_counts, typos, real_substitutions, nonword_count
    )
    nonword_rows = substitutions.find_nonword_substitutions(components, nonwords, types, process_count)
    confusions, rates = substitutions.find_word_substitutions(candidates, real_substitutions, type_counts)
    confusion_starts, confusion_order = _group_rows(confusions.meant, type_count)
    typo_starts, typo_order = _group_rows(typos[:, 0], type_count)

    gap_labels = np.zeros(type_count, np.int64)
    gap_labels[insertable_ids] = 1 + np.arange(len(insertable_ids))
    omission_rates, insertion_rates = _estimate_gap_rates(
        real_errors, insertable_ids, type_counts, is_word & is_suggestible
    )
    for mark, mark_id in marks.items():
        omission_rates[mark_id], insertion_rates[mark_id] = _MARK_RATES[mark]
    return ErrorTables(
        candidates=_build_candidate_table([confusions, nonword_rows], type_count),
        compounds=_build_compound_table(candidates, type_count),
        confusion_starts=confusion_starts,
        confusion_types=confusions.typed[confusion_order],
        confusion_cumulative_rates=np.append(0, np.cumsum(rates[confusion_order])),
        typo_starts=typo_starts,
        typo_types=typos[typo_order, 1],
        typo_rates=np.minimum(_TYPO_RATE_PER_LETTER * np.array([*map(len, types)]), _MAX_TYPO_RATE),
        omission_rates=omission_rates * (gap_labels > 0),
        insertion_rates=insertion_rates,
        gap_labels=gap_labels,
        is_word=is_word,
        is_name=is_name,
        comma=marks[","],
        hyphen=marks["-"],
        full_stop=marks["."],
    )
