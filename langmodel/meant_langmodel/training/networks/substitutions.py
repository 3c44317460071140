"""The word substitutions of training: which are generated, at what rates, and which candidates are scored."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.channel.edits import ErrorType
from meant_langmodel.lexicon.lexicon import LISTED, SUGGESTIBLE, UNKNOWN_ID, Lexicon
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.source.ngram import Floats
from meant_langmodel.training.misspelling import generate_misspelling
from meant_langmodel.training.networks.corpus import Integers, add_type
from meant_langmodel.training.networks.processes import map_in_processes

DEFAULT_SHIFT = -4.0
"""The `Substitutions.shifts` value of an edit that has no measured rate."""
_RATE_MULTIPLIER, _FORM_RATE_MULTIPLIER, _MAX_INITIAL_RATE = 1.1, 3.6, 0.06
"""A pair's initial rate is a multiple of the square root of its real rate. Word forms are the hardest to learn."""
_FORM_ERROR_TYPES = (ErrorType.INFLECTION, ErrorType.APOSTROPHE, ErrorType.DERIVATION)
_SUBSTITUTION_RATE, _MAX_WORD_RATE, _RESCALING_ITERATIONS = 0.05, 0.22, 6
"""The rates are then rescaled to this mean per token, with this maximum for any one word."""
_ADDED_PAIR_LOG_RATE = -12.0
_MIN_COUNT_FOR_KNOWN_TYPO = 200
_JOBS_PER_CHUNK = 200


class Substitutions(NamedTuple):
    """One row for each pair of a typed type and a candidate for it."""

    typed: Integers
    meant: Integers
    error_types: Integers
    priors: Floats
    """The log odds of the edit in corrupted text, without context. The network learns the remainder."""
    shifts: Floats
    """The log of the real error rate divided by the training rate."""


def generate_typos(
    candidates: CandidateGenerator,
    known_typos: Sequence[tuple[str, str]],
    nonword_count: int,
    type_ids: dict[str, int],
    process_count: int,
) -> Integers:
    """Return rows of (word, misspelling), known and generated. The misspellings are added to `type_ids`."""
    lexicon = candidates.lexicon
    is_suggestible = lexicon.get_flag_mask(SUGGESTIBLE)
    is_alphabetic = np.array([key.isalpha() and len(key) > 1 for key in lexicon.keys])
    weights = np.sqrt(lexicon.counts) * is_suggestible * is_alphabetic
    words = (
        np.random.default_rng(0).choice(len(lexicon), nonword_count // 3, p=weights / weights.sum()).tolist()
    )

    def misspell_word(index: int) -> tuple[str, int]:
        return generate_misspelling(lexicon.keys[words[index]], candidates, random.Random(index)), words[
            index
        ]

    typos = set(map_in_processes(misspell_word, range(len(words)), process_count, _JOBS_PER_CHUNK))
    known = [
        (typed, word)
        for typed, key in known_typos
        if is_suggestible[word := lexicon.get_id(key)] and lexicon.counts[word] > _MIN_COUNT_FOR_KNOWN_TYPO
    ]
    typos.update(random.Random(0).sample(known, min(len(known), nonword_count // 4)))
    rows = [
        (word, add_type(type_ids, typed))
        for typed, word in sorted(typos)
        if typed.isalpha() and not lexicon.is_listed(typed)
    ]
    return np.array(rows, np.int64).reshape(-1, 2)


def select_nonwords(
    lexicon: Lexicon,
    is_word: NDArray[np.bool_],
    type_counts: Integers,
    typos: Integers,
    real_substitutions: Integers,
    nonword_count: int,
) -> list[int]:
    """Return the unlisted types that get candidates: `typos`, then real errors, then a sample by frequency."""
    priorities = (type_counts + 0.01) * np.random.default_rng(1).random(len(type_counts)) * is_word
    priorities[np.flatnonzero(lexicon.get_flag_mask(LISTED))] = 0
    priorities[typos[:, 1]] = np.inf
    priorities[real_substitutions[:, 0]] += 1e9 * (priorities[real_substitutions[:, 0]] > 0)
    nonwords: list[int] = np.argsort(-priorities)[: min(nonword_count, np.count_nonzero(priorities))].tolist()
    return nonwords


def find_nonword_substitutions(
    components: ModelComponents, nonwords: Sequence[int], types: Sequence[str], process_count: int
) -> Substitutions:
    """Return the single-word candidates that checking would generate for each of `nonwords`."""

    def find_candidates(typed: int) -> list[tuple[int, int, int, float]]:
        edits = components.candidates.get_nonword_edits(types[typed], components.tuning)
        return [
            (typed, edit.words[0], edit.error_type, edit.channel) for edit in edits if len(edit.words) == 1
        ]

    results = map_in_processes(find_candidates, nonwords, process_count, _JOBS_PER_CHUNK)
    table = np.array([row for rows in results for row in rows]).reshape(-1, 4)
    typed, meant, error_types = table[:, :3].T.astype(np.int64)
    log_counts = components.candidates.lexicon.log_counts
    typed_log_counts = log_counts[np.where(typed < len(log_counts), typed, UNKNOWN_ID)]
    priors = table[:, 3] / 2 - 2 + log_counts[meant] - typed_log_counts
    return Substitutions(typed, meant, error_types, priors, np.full(len(priors), DEFAULT_SHIFT))


def _find_added_pairs(candidates: CandidateGenerator, real_substitutions: Integers) -> Integers:
    """Return rows of (typed, meant) that the confusion table lacks: closed classes, and repeated real errors."""
    lexicon, table = candidates.lexicon, candidates.confusions
    classes = (
        [lexicon.get_id(key) for key in members.split()] for members in lexicon.language.closed_classes
    )
    pairs = {pair for ids in classes for pair in permutations(ids, 2)}
    real_counts = Counter((typed, meant) for typed, meant in real_substitutions.tolist())
    pairs.update(pair for pair, count in real_counts.items() if count > 1)
    pairs.difference_update(zip(table.typed.tolist(), table.words.tolist(), strict=True))
    rows = [
        (typed, meant)
        for typed, meant in sorted(pairs)
        if max(typed, meant) < len(lexicon)
        and lexicon.flags[typed] & LISTED
        and lexicon.flags[meant] & SUGGESTIBLE
        and lexicon.keys[meant] not in lexicon.language.get_spelling_variants(lexicon.keys[typed])
    ]
    return np.array(rows, np.int64).reshape(-1, 2)


def find_word_substitutions(
    candidates: CandidateGenerator, real_substitutions: Integers, type_counts: Integers
) -> tuple[Substitutions, Floats]:
    """Return the confusions between real words, and each one's P(typed | meant) in training."""
    table, log_counts = candidates.confusions, candidates.lexicon.log_counts
    added = _find_added_pairs(candidates, real_substitutions)
    typed, meant = (
        np.append(table.typed, added[:, 0]),
        np.concatenate([table.words, added[:, 1]], dtype=np.int64),
    )
    error_types = np.pad(
        table.error_types.astype(np.int64), (0, len(added)), constant_values=ErrorType.LETTERS
    )
    log_rates = np.append(table.rates.astype(np.float64), np.full(len(added), _ADDED_PAIR_LOG_RATE))

    multipliers = _RATE_MULTIPLIER * np.where(
        np.isin(error_types, _FORM_ERROR_TYPES), _FORM_RATE_MULTIPLIER, 1
    )
    rates = np.minimum(multipliers * np.exp(log_rates / 2), _MAX_INITIAL_RATE)
    word_count = len(log_counts)
    frequencies = type_counts[:word_count] / type_counts.sum()
    for _ in range(_RESCALING_ITERATIONS):
        rates *= _SUBSTITUTION_RATE / (frequencies * np.bincount(meant, rates, word_count)).sum()
        rates *= np.minimum(1, _MAX_WORD_RATE / (np.bincount(meant, rates, word_count) + 1e-9))[meant]
    log_keep_rates = np.log1p(-np.bincount(meant, rates, word_count))
    priors = np.log(rates) - log_keep_rates[typed] + log_counts[meant] - log_counts[typed]
    return Substitutions(typed, meant, error_types, priors, log_rates - np.log(rates)), rates
