"""Converts a recipe's text and real errors to flat arrays of type ids.

A type is a distinct token key. Type ids begin with the lexicon's ids, and continue with every other key seen.
"""

import lzma
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from meant_langmodel.lexicon.batch import Sentence
from meant_langmodel.lexicon.lexicon import BEGIN_ID, END_ID
from meant_langmodel.text.tokens import Tokenizer
from meant_langmodel.training.counts.corpus import split
from meant_langmodel.training.networks.labels import IGNORE, KEEP, SentencePair, label_pair
from meant_langmodel.training.networks.processes import map_in_processes

Integers = NDArray[np.int64]
MAX_SENTENCE_LENGTH = 99
_MIN_SENTENCE_LENGTH = 3
_PARAGRAPHS_PER_CHUNK = 8000
_CORRECTED_SENTENCE_WEIGHT = 3.0


class TrainingSources(NamedTuple):
    """The data that a language's recipe provides."""

    file_weights: Mapping[Path, float]
    """The sampling weight of each corpus file. A file is xz-compressed, with one paragraph per line."""
    real_pairs: Sequence[SentencePair]
    validation_pairs: Sequence[SentencePair]
    """Held out of training, and only used for the figures in the log."""
    excluded_sentences: Collection[str]
    """Corpus sentences that calibration uses, and that training must skip."""
    known_typos: Sequence[tuple[str, str]] = ()
    """(typed, meant)"""


class TokenisedText(NamedTuple):
    tokens: NDArray[np.int32]
    cases: NDArray[np.uint8]
    starts: Integers
    """Sentence n is `tokens[starts[n] : starts[n + 1]]`, without BEGIN and END."""
    weights: NDArray[np.float64]
    """The sampling weight of each sentence. It is 0 for duplicates and excluded sentences."""


class _Chunk(NamedTuple):
    """Tokenised sentences with type ids of their own, since a worker process cannot assign the global ones."""

    types: list[str]
    tokens: NDArray[np.int32]
    cases: NDArray[np.uint8]
    lengths: Integers
    hashes: Integers
    weight: float


def add_type(type_ids: dict[str, int], key: str) -> int:
    """Return the id of `key`, adding it to `type_ids` if it is new."""
    return type_ids.setdefault(key, len(type_ids))


def _has_usable_length(sentence: Sentence) -> bool:
    return _MIN_SENTENCE_LENGTH <= len(sentence.keys) <= MAX_SENTENCE_LENGTH


def _build_chunk(sentences: Iterable[Sentence], weight: float) -> _Chunk:
    usable = list(filter(_has_usable_length, sentences))
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    tokens = np.fromiter((ids[key] for sentence in usable for key in sentence.keys), np.int32)
    cases = np.fromiter(chain.from_iterable(sentence.cases for sentence in usable), np.uint8)
    lengths = np.array([len(sentence.keys) for sentence in usable], np.int64)
    hashes = np.array([hash(tuple(sentence.keys)) for sentence in usable], np.int64)
    return _Chunk(list(ids), tokens, cases, lengths, hashes, weight)


def _read_paragraphs(file_weights: Mapping[Path, float]) -> Iterator[tuple[list[str], float]]:
    for path, weight in file_weights.items():
        with lzma.open(path, "rt", encoding="utf-8") as file:
            while lines := list(islice(file, _PARAGRAPHS_PER_CHUNK)):
                yield [line.rstrip("\n") for line in lines], weight


def tokenise_text(
    sources: TrainingSources, tokenizer: Tokenizer, type_ids: dict[str, int], process_count: int
) -> TokenisedText:
    """Tokenise the corpus and the corrected side of the real errors. New types are added to `type_ids`."""

    def tokenise_chunk(job: tuple[list[str], float]) -> _Chunk:
        paragraphs, weight = job
        return _build_chunk(
            (Sentence.from_text(text, tokenizer) for text in split(paragraphs, tokenizer)), weight
        )

    chunks = map_in_processes(tokenise_chunk, _read_paragraphs(sources.file_weights), process_count)
    # Without the corrected sentences, the style of their repositories would itself predict an error.
    corrected = _build_chunk((sentence for _, sentence in sources.real_pairs), _CORRECTED_SENTENCE_WEIGHT)
    columns: list[tuple[NDArray[Any], ...]] = []
    for chunk in tqdm(chain(chunks, [corrected]), "Tokenising", unit=" chunks", disable=None):
        global_ids = np.array([add_type(type_ids, key) for key in chunk.types], np.int32)
        weights = np.full(len(chunk.lengths), chunk.weight)
        columns.append((global_ids[chunk.tokens], chunk.cases, chunk.lengths, chunk.hashes, weights))
    tokens, cases, lengths, hashes, weights = map(np.concatenate, zip(*columns, strict=True))

    corpus_hashes = hashes[: len(hashes) - len(corrected.hashes)]
    is_sampled = np.arange(len(hashes)) >= len(corpus_hashes)
    is_sampled[np.unique(corpus_hashes, return_index=True)[1]] = True
    excluded_hashes = np.array(
        [hash(tuple(tokenizer.get_keys(text))) for text in sources.excluded_sentences], np.int64
    )
    is_sampled &= ~np.isin(hashes, excluded_hashes)
    return TokenisedText(tokens, cases, np.append(0, np.cumsum(lengths)), weights * is_sampled)


def label_pairs(
    pairs: Iterable[SentencePair], insertable_tokens: Sequence[str], type_ids: dict[str, int]
) -> list[Integers]:
    """Return each distinct typed sentence in the columns of `labels`. Rewordings are omitted."""
    gap_labels = {key: label for label, key in enumerate(insertable_tokens, 1)}
    distinct_pairs = {(*typed.keys, *typed.cases): (typed, corrected) for typed, corrected in pairs}
    sentences = []
    for typed, corrected in distinct_pairs.values():
        if _has_usable_length(typed) and (labels := label_pair(typed, corrected, gap_labels)):
            tokens = [*(add_type(type_ids, key) for key in typed.keys), END_ID]
            targets = [add_type(type_ids, key) if key else 0 for key in labels.targets]
            rows = zip(tokens, [*typed.cases, 0], labels.gaps, labels.operations, targets, strict=True)
            sentences.append(np.array([(BEGIN_ID, 0, IGNORE, KEEP, 0), *rows], np.int64))
    return sentences
