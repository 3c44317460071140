"""Estimates, for every word, the other words that it is typed instead of, and their rates."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Prefix
from tqdm import tqdm

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.channel.channel import Channel
from meant_langmodel.channel.confusions import ConfusionTable
from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.lexicon.indexes import EditIndex, HashIndex
from meant_langmodel.lexicon.lexicon import LISTED, NAME, SUGGESTIBLE, Lexicon
from meant_langmodel.text.tokens import is_elided
from meant_langmodel.training.counts.channel import Pair
from meant_langmodel.training.optimise import poisson_regression

_RELATIONS = (
    ErrorType.APOSTROPHE,
    ErrorType.SOUND,
    ErrorType.CONFUSED,
    ErrorType.INFLECTION,
    ErrorType.DERIVATION,
    ErrorType.FUNCTION_WORD,
)
_MAX_INTENDED_WORDS = 40_000
_MAX_INTENDED_WORDS_AT_TWO_EDITS = 6_000
_MAX_CANDIDATES_PER_WORD = 24
_MIN_LOG_ODDS = -20.0
"""A candidate with lower context-free log odds can never be selected."""
_MIN_CONFUSABLE_RATE = -8.5
"""The minimum log rate of a known confusion that is a homophone, an apostrophe error or a habitual error.

The counts come from proofread text, and drafts have more of these errors. Other confusions use their counts.
"""
_MIN_CONFUSABLE_RATE_PER_WORD = -14.2
"""The same minimum, per word of text. Without it, every "too" would be corrected to the far commoner "to"."""


@dataclass(frozen=True)
class ErrorData:
    """The available data on real errors."""

    natural: Counter[Pair] = field(default_factory=Counter)
    """All errors made in writing the text with the word counts `text`."""
    text: Mapping[str, int] = field(default_factory=dict)
    attested: Set[Pair] = frozenset()
    """Attested errors of unknown frequency."""
    curated: Mapping[str, str] = field(default_factory=dict)
    """Typos with exactly one correction in a curated list."""
    relations: Mapping[Pair, ErrorType] = field(default_factory=dict)
    variants: Set[Pair] = frozenset()
    """Pairs of valid spellings of one word, which are never candidates for each other."""
    homophones: Set[Pair] = frozenset()
    habitual: Set[Pair] = frozenset()
    """Errors that some writers make consistently, so that drafts have far more of them than `natural` does."""
    groups: Mapping[Pair, Pair] = field(default_factory=dict)
    """The group of some pairs, such as a change of ending. Pairs in a group pool their counts."""


def _find_pairs(lexicon: Lexicon, errors: ErrorData) -> list[Pair]:
    keys = lexicon.keys
    meant_ids = np.flatnonzero(lexicon.get_flag_mask(SUGGESTIBLE) & (lexicon.counts > 0))
    meant_ids = meant_ids[np.argsort(-lexicon.log_counts[meant_ids], kind="stable")][
        :_MAX_INTENDED_WORDS
    ].tolist()
    listed_index = EditIndex.from_ids(keys, np.flatnonzero(lexicon.get_flag_mask(LISTED)).tolist())
    frequent_index = EditIndex.from_ids(keys, meant_ids[:_MAX_INTENDED_WORDS_AT_TWO_EDITS])
    pairs = {*errors.natural, *errors.attested, *errors.relations}
    for rank, word in enumerate(tqdm(meant_ids, "Finding neighbours", disable=None)):
        meant = keys[word]
        pairs.update((keys[typed], meant) for typed, _ in listed_index.find_within_distance(meant, 1))
        if rank < _MAX_INTENDED_WORDS_AT_TWO_EDITS and len(meant) > 3:
            neighbours = (keys[typed] for typed, _ in frequent_index.find_within_distance(meant, 2))
            pairs.update((typed, meant) for typed in neighbours if typed[0] == meant[0] and len(typed) > 2)
    # A name is rarely the intended word, and offering names would cause false positives.
    name_flag = 0 if lexicon.language.capitalises_nouns else NAME
    suggestible = {
        keys[word] for word in meant_ids if not lexicon.flags[word] & name_flag or "'" in keys[word]
    }
    return sorted(
        (typed, meant)
        for typed, meant in pairs - set(errors.variants)
        if typed != meant
        and meant in suggestible
        and lexicon.is_listed(typed)
        and is_elided(typed) == is_elided(meant)
    )


def _regress_rates(
    lexicon: Lexicon,
    errors: ErrorData,
    pairs: list[Pair],
    letter_rates: NDArray[np.float64],
    error_types: NDArray[np.uint8],
    observed_counts: NDArray[np.float64],
    exposures: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Return each pair's log rate by Poisson regression. Frequent and related words are typed by mistake more often."""
    ids = np.array([(lexicon.get_id(typed), lexicon.get_id(meant)) for typed, meant in pairs])
    typed_count, meant_count = (lexicon.log_counts[ids] - 9).T
    letters = np.maximum(letter_rates + 11, -8)
    related = error_types != ErrorType.LETTERS
    ending = np.array([typed + "s" == meant or meant + "s" == typed for typed, meant in pairs])
    features = np.column_stack(
        [
            letters,
            letters * related,
            typed_count,
            meant_count,
            ending,
            # A frequent word is typed instead of another with the same prefix.
            np.maximum(np.minimum(typed_count, meant_count), 0) * ~related,
            np.minimum([Prefix.similarity(*pair) for pair in pairs], 3) * ~related,
            np.log([len(meant) for _, meant in pairs]),
            [len(typed) < len(meant) for typed, meant in pairs],
            [pair in errors.attested for pair in pairs],
            [len(meant) < 4 for _, meant in pairs],
            lexicon.get_flag_mask(NAME)[ids[:, 0]],
            *(error_types == error_type for error_type in _RELATIONS),
        ]
    )
    has_exposure = exposures > 0
    weights, intercept = poisson_regression(
        features[has_exposure], observed_counts[has_exposure], exposures[has_exposure], l2_penalty=0.5
    )
    return np.asarray(features @ weights + intercept)


def _compute_group_offsets(
    errors: ErrorData, pairs: list[Pair], observed_counts: NDArray[np.float64], expected: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Return, for each pair, log(observed / expected) of its group's error count, or 0 if it has no group."""
    group_ids = {change: group_id for group_id, change in enumerate(set(errors.groups.values()), 1)}
    group = np.array(
        [group_ids[errors.groups[pair]] if pair in errors.groups else 0 for pair in pairs], np.intp
    )
    offsets = np.log((np.bincount(group, observed_counts) + 1.5) / (np.bincount(group, expected) + 1.5))
    return np.where(group > 0, offsets[group], 0)


def _build_confusion_table(
    lexicon: Lexicon, channel: Channel, errors: ErrorData, *, regress: bool
) -> ConfusionTable:
    pairs = _find_pairs(lexicon, errors)
    rates = np.array(
        [channel.log_probability(*pair) for pair in tqdm(pairs, "Rating confusions", disable=None)]
    )
    error_types = np.array([errors.relations.get(pair, ErrorType.LETTERS) for pair in pairs], np.uint8)
    observed_counts = np.array([errors.natural[pair] for pair in pairs], float)
    exposures = np.maximum([errors.text.get(meant, 0) for _, meant in pairs], observed_counts)
    if regress:
        # A typing error is no less probable because its result is a valid word.
        rates = np.maximum(
            rates, _regress_rates(lexicon, errors, pairs, rates, error_types, observed_counts, exposures)
        )
        rates += _compute_group_offsets(errors, pairs, observed_counts, exposures * np.exp(rates))
    # The mean of a Gamma posterior: a pair's own count outweighs the prior as it grows.
    rates = np.log((observed_counts + 0.7) / (exposures + 0.7 * np.exp(-rates)))
    frequency = np.array([lexicon.get_log_frequency(meant) for _, meant in pairs])
    min_rates = np.minimum(_MIN_CONFUSABLE_RATE, _MIN_CONFUSABLE_RATE_PER_WORD - frequency)
    sounds_alike = [
        (typed, meant) in errors.homophones or typed.replace("'", "") == meant.replace("'", "")
        for typed, meant in pairs
    ]
    confusable = ((error_types == ErrorType.CONFUSED) & np.array(sounds_alike, bool)) | (
        error_types == ErrorType.APOSTROPHE
    )
    confusable |= np.array([pair in errors.habitual for pair in pairs], bool)
    rates[confusable] = np.maximum(rates, min_rates)[confusable]

    typed = np.array([lexicon.get_id(typed) for typed, _ in pairs], np.int32)
    meant = np.array([lexicon.get_id(meant) for _, meant in pairs], np.int32)
    odds = rates + lexicon.log_counts[meant] - lexicon.log_counts[typed]
    order = np.lexsort((-odds, typed))
    rank = np.arange(len(order)) - np.searchsorted(typed[order], typed[order])
    selected_rows = order[(rank < _MAX_CANDIDATES_PER_WORD) & (odds[order] > _MIN_LOG_ODDS)]
    starts = np.searchsorted(typed[selected_rows], np.arange(len(lexicon) + 1)).astype(np.int32)
    return ConfusionTable(
        starts, meant[selected_rows], error_types[selected_rows], rates[selected_rows].astype(np.float16)
    )


def build_candidates(
    lexicon: Lexicon, channel: Channel, errors: ErrorData, *, regress: bool = False
) -> CandidateGenerator:
    suggestible = np.flatnonzero(lexicon.get_flag_mask(SUGGESTIBLE)).tolist()
    typos = (
        (typed, word)
        for typed, meant in {*errors.attested, *errors.natural}
        if lexicon.flags[word := lexicon.get_id(meant)] & SUGGESTIBLE
        if not lexicon.is_listed(typed) or lexicon.flags[lexicon.get_id(typed)] & NAME
    )
    splits = (
        (meant, 0) for typed, meant in errors.attested if " " in meant and meant.replace(" ", "") == typed
    )
    return CandidateGenerator(
        lexicon,
        channel,
        _build_confusion_table(lexicon, channel, errors, regress=regress),
        EditIndex.from_ids(lexicon.keys, suggestible),
        HashIndex.from_entries(
            (phonetic_key, word)
            for word in suggestible
            if (phonetic_key := lexicon.language.get_phonetic_key(lexicon.keys[word])) is not None
        ),
        HashIndex.from_entries([*typos, *splits]),
        HashIndex.from_entries(
            (typed, lexicon.get_id(meant))
            for typed, meant in errors.curated.items()
            if lexicon.is_listed(meant)
        ),
    )
