"""Tokenises a corpus once, into streams of ids on disk, and counts its words."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from tqdm import tqdm

from meant_langmodel.languages.language import Language
from meant_langmodel.lexicon.lexicon import END_ID, Lexicon
from meant_langmodel.text.tokens import END, OPAQUE, SPECIAL, Tokenizer, fold_word, is_word

_PARAGRAPHS_PER_BLOCK = 20_000


class CorpusSource(NamedTuple):
    """One source of a corpus."""

    name: str
    paragraphs: Iterable[str]
    weight: float = 1.0


@dataclass(frozen=True)
class Corpus:
    directory: Path
    language: Language
    types: list[str]
    """Every distinct key. The blocks on disk are indexes into this list, with END after each sentence."""
    blocks: list[tuple[str, float]]
    """The source and weight of each block."""
    spellings: dict[str, int]
    """The count of each exact capitalisation of a word, excluding sentence-initial occurrences."""

    @classmethod
    def gather(cls, sources: Iterable[CorpusSource], language: Language, directory: Path) -> "Corpus":
        directory.mkdir(parents=True, exist_ok=True)
        ids: defaultdict[str, int] = defaultdict(count(len(SPECIAL)).__next__, zip(SPECIAL, count()))
        spellings: Counter[str] = Counter()
        blocks: list[tuple[str, float]] = []
        with tqdm(desc="Reading", unit=" tokens", unit_scale=True, disable=None) as progress:
            for source in sources:
                paragraphs = iter(source.paragraphs)
                while block := list(islice(paragraphs, _PARAGRAPHS_PER_BLOCK)):
                    stream: list[str] = []
                    for sentence in split(block, language.tokenizer):
                        stream += language.tokenizer.get_keys(sentence)
                        stream.append(END)
                        first, *rest = sentence.split()
                        spellings.update(filter(str.isalpha, rest))
                        if first.isalpha():
                            spellings[first] += 0
                    np.save(
                        directory / f"{len(blocks)}.npy", np.fromiter(map(ids.__getitem__, stream), np.int32)
                    )
                    blocks.append((source.name, source.weight))
                    progress.update(len(stream))
        corpus = cls(directory, language, list(ids), blocks, dict(spellings))
        (directory / "index.json").write_text(json.dumps([corpus.types, blocks, corpus.spellings]))
        return corpus

    @classmethod
    def open(cls, directory: Path, language: Language) -> "Corpus":
        return cls(directory, language, *json.loads((directory / "index.json").read_text()))

    def _load_blocks(self) -> Iterator[tuple[str, float, NDArray[np.int32]]]:
        for block_index, (name, weight) in enumerate(self.blocks):
            yield name, weight, np.load(self.directory / f"{block_index}.npy")

    def count_keys(self, *, weighted: bool = False, among: Iterable[str] | None = None) -> Counter[str]:
        """Return the count of each key, in all sources or only in those named by `among`."""
        names = None if among is None else set(among)
        total = np.zeros(len(self.types))
        for name, weight, stream in self._load_blocks():
            if names is None or name in names:
                total += np.bincount(stream, minlength=len(total)) * (weight if weighted else 1)
        return self._map_to_keys(np.ceil(total))

    def count_sources(self) -> Counter[str]:
        """Return the number of sources that contain each key."""
        used: defaultdict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(len(self.types), bool))
        for name, _, stream in self._load_blocks():
            used[name][stream] = True
        return self._map_to_keys(np.sum(list(used.values()), axis=0))

    def _map_to_keys(self, values: NDArray[np.float64]) -> Counter[str]:
        return Counter({self.types[index]: int(values[index]) for index in np.flatnonzero(values)})

    def get_spellings(self, words: Iterable[str]) -> dict[str, str]:
        """Return the most frequent capitalisation of each of `words`."""
        commonest = {
            fold_word(spelling): spelling
            for spelling in sorted(self.spellings, key=self.spellings.__getitem__)
        }
        return {word: commonest.get(word, word) for word in words}

    def load_streams(
        self, lexicon: Lexicon, without: Sequence[Sequence[str]] = ()
    ) -> Iterator[tuple[NDArray[np.int32], float]]:
        """Yield each block as ids of `lexicon`, with its weight.

        `without` lists key sequences of equal length. Sentences that contain one are omitted.
        """
        id_map, sequences = lexicon.get_ids(self.types), np.array([*map(lexicon.get_ids, without)])
        for _, weight, stream in tqdm(self._load_blocks(), "Counting", len(self.blocks), disable=None):
            yield _remove_sentences(id_map[stream], sequences) if without else id_map[stream], weight


def _remove_sentences(stream: NDArray[np.int32], sequences: NDArray[np.int32]) -> NDArray[np.int32]:
    """Return `stream` without the sentences that contain a row of `sequences`."""
    length = sequences.shape[1]
    hash_weights = np.random.default_rng(0).integers(
        1 << 62, size=length
    )  # Hashes a sequence to one integer.
    matches = np.isin(
        sliding_window_view(np.pad(stream, (0, length)), length)[:-1] @ hash_weights, sequences @ hash_weights
    )
    sentence = np.cumsum(stream == END_ID) - (stream == END_ID)
    return stream[~np.isin(sentence, sentence[matches])]


def split(paragraphs: Iterable[str], tokenizer: Tokenizer) -> Iterator[str]:
    """Yield the sentences of corpus `paragraphs`, in which inline code is written ⟨code⟩."""
    for paragraph in paragraphs:
        paragraph = paragraph.replace("⟨code⟩", OPAQUE)
        for start, end in tokenizer.split_sentences(paragraph):
            yield paragraph[start:end]


def filter_words(counts: Mapping[str, int]) -> dict[str, int]:
    return {key: occurrences for key, occurrences in counts.items() if is_word(key)}
