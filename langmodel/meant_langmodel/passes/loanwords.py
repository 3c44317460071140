"""Features that tell an English word, title or identifier in another language's text from a typo."""

from functools import cache
from pathlib import Path

import numpy as np

from meant_langmodel import packs
from meant_langmodel.lexicon.lexicon import LISTED, UNKNOWN_ID, Lexicon
from meant_langmodel.search.lattice import Features, Lattice
from meant_langmodel.source.letters import LetterModel
from meant_langmodel.storage.model_store import open_store

_MAX_LOG_RATIO = 8
_MIN_ENGLISH_LOG_RATIO = 2
"""A listed English word counts as English in context if its log frequency is this much higher in English."""
_MIN_STEM_LENGTH, _MAX_ENDING_LENGTH = 4, 4


@cache
def _load_english(path: Path) -> tuple[Lexicon, LetterModel]:
    store = open_store(path)
    return Lexicon.load(store), LetterModel.load(store)


def compute_loanword_features(lattice: Lattice, lexicon: Lexicon, letters: LetterModel) -> Features:
    """Return how English each edit's typed word and its context are, relative to `lexicon` and `letters`."""
    english, english_letters = _load_english(packs.ENGLISH_MODEL_PATH)
    batch, edits = lattice.batch, lattice.edits
    english_ids = english.get_ids(batch.keys)
    is_known = batch.wordlike & (english_ids != UNKNOWN_ID)
    is_listed = is_known & (np.frombuffer(english.flags, np.uint8)[english_ids] & LISTED != 0)
    frequency_ratio = is_known * np.clip(
        english.log_counts[english_ids]
        - english.log_total
        - lexicon.log_counts[batch.ids]
        + lexicon.log_total,
        0,
        _MAX_LOG_RATIO,
    )
    is_english = is_listed & (frequency_ratio > _MIN_ENGLISH_LOG_RATIO)
    spelling_ratio, has_english_stem = np.zeros(len(batch)), np.zeros(len(batch), bool)
    if nonwords := [batch.keys[index] for index in np.flatnonzero(batch.nonword).tolist()]:
        spelling_ratio[batch.nonword] = english_letters.logp(nonwords) - letters.logp(nonwords)
        has_english_stem[batch.nonword] = [_has_english_stem(key, english, lexicon) for key in nonwords]
    index = edits.token_index
    return {
        "english word": is_listed[index] & (frequency_ratio[index] > 0),
        "english frequency": frequency_ratio[index],
        "english spelling": np.clip(spelling_ratio[index], -_MAX_LOG_RATIO, _MAX_LOG_RATIO),
        "english stem": has_english_stem[index],
        "beside english": is_english[index - 1] | is_english[index + edits.length],
        "english beside english": is_english[index]
        & (is_english[index - 1] | is_english[index + edits.length]),
    }


def _has_english_stem(key: str, english: Lexicon, lexicon: Lexicon) -> bool:
    """Return whether `key` may be an English word with a native ending, as "getrackt" and "parsear" are."""
    word = key.removeprefix("ge")
    return any(
        english.is_listed(stem) and english.get_log_frequency(stem) > lexicon.get_log_frequency(stem) + 1
        for length in range(max(len(word) - _MAX_ENDING_LENGTH, _MIN_STEM_LENGTH), len(word))
        for stem in [word[:length]]
    )
