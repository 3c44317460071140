"""Matches misheard set phrases, within which a word's error rate is far higher than elsewhere."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from meant_langmodel.channel.edits import MAX_EDIT_WORDS, Edit, ErrorType
from meant_langmodel.lexicon.batch import Batch
from meant_langmodel.lexicon.lexicon import UNKNOWN_ID, Lexicon

_Entry = tuple[list[str], int, int, int, tuple[int, ...]]
"""The typed keys, the index of the rarest key, and the edit's start index, length and word ids."""


class PhraseMatcher:
    def __init__(self, lexicon: Lexicon) -> None:
        """Index the language's misheard phrases, skipping any with a word that is not in `lexicon`."""
        self._by_rarest: defaultdict[int, list[_Entry]] = defaultdict(list)
        for typed, meant in lexicon.language.get_misheard_phrases():
            start = Prefix.similarity(typed, meant)
            suffix_length = Postfix.similarity(typed[start:], meant[start:])
            words = tuple(map(lexicon.get_id, meant[start : len(meant) - suffix_length]))
            length, ids = len(typed) - start - suffix_length, [*map(lexicon.get_id, typed)]
            if (
                UNKNOWN_ID not in (*ids, *words)
                and 0 < length <= MAX_EDIT_WORDS
                and 0 < len(words) <= MAX_EDIT_WORDS
            ):
                self._by_rarest[max(ids)].append((typed, ids.index(max(ids)), start, length, words))
        self._is_rarest = np.zeros(len(lexicon), bool)
        self._is_rarest[list(self._by_rarest)] = True

    def find_edits(self, batch: Batch, rate: float) -> Iterator[tuple[int, Edit]]:
        """Yield the token index and the edit of each misheard phrase in `batch`, with channel log probability
        `rate`.
        """
        for token_index in np.flatnonzero(self._is_rarest[batch.ids]).tolist():
            for typed, rarest_index, start, length, words in self._by_rarest[batch.ids.item(token_index)]:
                if batch.keys[token_index - rarest_index : token_index - rarest_index + len(typed)] == typed:
                    yield token_index - rarest_index + start, Edit(length, words, ErrorType.PHRASE, rate)
