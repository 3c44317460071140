"""Trains a model on a user's text, from scratch or as an extension of the English model."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from meant_langmodel.channel.candidates import CandidateGenerator
from meant_langmodel.extension import build_extended_lexicon
from meant_langmodel.languages import get_language
from meant_langmodel.lexicon.lexicon import SUGGESTIBLE, Lexicon
from meant_langmodel.model import Model
from meant_langmodel.storage.model_store import ModelError, ModelStore, create_store
from meant_langmodel.storage.strings import StringTable
from meant_langmodel.text.tokens import SPECIAL, is_word
from meant_langmodel.training.counts.channel import Pair, fit_channel
from meant_langmodel.training.counts.confusions import ErrorData, build_candidates
from meant_langmodel.training.counts.corpus import Corpus, CorpusSource, filter_words
from meant_langmodel.training.counts.letters import fit_letters
from meant_langmodel.training.counts.ngrams import fit_ngrams
from meant_langmodel.training.counts.vocabulary import build_lexicon, build_word_flags
from meant_langmodel.training.language.calibration import CalibrationData
from meant_langmodel.training.language.error_examples import read_error_examples
from meant_langmodel.training.language.recipe import MIN_ERROR_EXAMPLES, build_model

_MIN_TERM_COUNT = 3
"""An unlisted string with at least this many occurrences is more probably a term than a typo."""
_MAX_MIXTURE_WEIGHT = 0.3
_HALF_WEIGHT_WORD_COUNT = 300_000
"""A small corpus gets a small mixture weight, or its few words would appear very frequent."""
_PARAGRAPHS_PER_BLOCK, _HOLD_OUT_INTERVAL = 20, 10
_MAX_HELD_OUT_CHARACTERS = 1_000_000
"""Calibration holds out one block of paragraphs in ten, up to this many characters."""


@dataclass(frozen=True)
class TrainingOptions:
    order: int = 3
    smooth: bool = True
    min_count: int = 1
    words: list[str] | None = None
    errors: Counter[Pair] | None = None
    extend: bool = False
    language: str | None = None
    fixes: Sequence[Mapping[str, Any]] | None = None
    """Errors in context, in the input format of `read_error_examples`. With them a standalone model is calibrated."""


def train_model(paragraphs: Iterable[str], path: Path, options: TrainingOptions) -> None:
    """Train a model and write it to the directory `path`. Raises ModelError."""
    english = Model.load()
    language = english.language if options.extend else get_language(options.language)
    examples = read_error_examples(options.fixes or (), language)
    clean: list[str] = []
    if is_calibrated := options.fixes is not None and not options.extend:
        if len(examples) < MIN_ERROR_EXAMPLES:
            raise ModelError(
                f"fitting weights takes {MIN_ERROR_EXAMPLES} usable errors, and there are {len(examples)}"
            )
        paragraphs = _hold_out_paragraphs(paragraphs, clean)
    elif examples:
        options = replace(options, errors=Counter(example.pair for example in examples))
    with create_store(path) as store, tempfile.TemporaryDirectory() as temporary_directory:
        corpus = Corpus.gather([CorpusSource("own", paragraphs)], language, Path(temporary_directory))
        if not (words := filter_words(corpus.count_keys())):
            raise ModelError("the corpus holds no words")
        if not is_calibrated:
            (_write_extension if options.extend else _write_standalone)(
                corpus, words, options, english, store
            )
        elif not clean:
            raise ModelError(
                f"fitting weights takes a corpus of {_PARAGRAPHS_PER_BLOCK * _HOLD_OUT_INTERVAL} paragraphs"
            )
        else:
            used = (word for word, count in words.items() if count >= options.min_count)
            word_list = options.words or list(corpus.get_spellings(used).values())
            build_model(
                corpus,
                word_list,
                CalibrationData(examples, clean),
                store,
                order=options.order,
                min_count=options.min_count,
            )


def _hold_out_paragraphs(paragraphs: Iterable[str], held_out: list[str]) -> Iterator[str]:
    """Yield the training paragraphs, and append the calibration paragraphs to `held_out`."""
    size = 0
    for index, paragraph in enumerate(paragraphs):
        if (
            index // _PARAGRAPHS_PER_BLOCK % _HOLD_OUT_INTERVAL == _HOLD_OUT_INTERVAL - 1
            and size < _MAX_HELD_OUT_CHARACTERS
        ):
            held_out.append(paragraph)
            size += len(paragraph)
        else:
            yield paragraph


def _write_standalone(
    corpus: Corpus, words: dict[str, int], options: TrainingOptions, english: Model, store: ModelStore
) -> None:
    """Write a standalone model with one pass. It uses the English channel unless `options` has errors."""
    lexicon = _build_standalone_lexicon(corpus, options)
    if not lexicon.get_flag_mask(SUGGESTIBLE)[len(SPECIAL) :].any():
        raise ModelError("no word is left: lower --min-count, or give a longer word list")
    lexicon.save(store)
    min_counts = (options.min_count,) * 4
    fit_ngrams(
        corpus.load_streams(lexicon),
        len(lexicon),
        options.order,
        smooth=options.smooth,
        min_counts=min_counts,
    ).save(store, "ngrams")
    fit_letters(words).save(store)
    if options.errors:
        _fit_user_channel(lexicon, options.errors, words).save(store)
    else:
        build_candidates(lexicon, english.candidates.channel, ErrorData()).save(store)
    store.manifest["passes"] = [["ngram", "ngram"]]
    store.write_json(
        "about", {"words": sum(words.values()), "smoothing": "kneser-ney" if options.smooth else "none"}
    )


def _write_extension(
    corpus: Corpus, words: dict[str, int], options: TrainingOptions, english: Model, store: ModelStore
) -> None:
    """Write only the user's words, counts and channel, which `extension.extend_model` adds to the base model."""
    total = sum(words.values())
    weight = min(total / (total + _HALF_WEIGHT_WORD_COUNT), _MAX_MIXTURE_WEIGHT)
    extension = _build_extension_lexicon(english.candidates, corpus, options)
    if not extension.counts.any():
        raise ModelError("no word is left: lower --min-count, or give a longer word list")
    min_counts = (options.min_count,) * 4
    fit_ngrams(
        corpus.load_streams(extension), len(extension), english.components.ngrams.order, min_counts=min_counts
    ).save(store, "ngrams")
    if options.errors:
        extension = _write_channel(
            extension,
            build_extended_lexicon(english.lexicon, extension, weight),
            options.errors,
            words,
            store,
        )
    extension.save(store)
    store.manifest["extends"] = english.language.code
    store.write_json("about", {"words": total, "smoothing": "kneser-ney", "share": weight})


def _fit_user_channel(lexicon: Lexicon, errors: Counter[Pair], words: dict[str, int]) -> CandidateGenerator:
    return build_candidates(lexicon, fit_channel(errors, words, lexicon.language), ErrorData(errors, words))


def _write_channel(
    extension: Lexicon, combined: Lexicon, errors: Counter[Pair], words: dict[str, int], store: ModelStore
) -> Lexicon:
    """Write an extension's channel and tables. Return `extension` with the English keys that they refer to added."""
    candidates = _fit_user_channel(combined, errors, words)
    table, typos = candidates.confusions, candidates.typos
    referenced_keys = combined.keys.take(np.unique(np.concatenate([table.typed, table.words, typos.ids])))
    added_keys = [key for key in referenced_keys if key not in extension.keys]
    keys = StringTable([*extension.keys, *added_keys])
    ids = keys.get_indexes(list(combined.keys))
    candidates.channel.save(store)
    table.remap_ids(ids, len(keys)).save(store)
    replace(typos, ids=ids[typos.ids]).save(store, "typos")
    return replace(
        extension,
        keys=keys,
        flags=extension.flags + bytes(len(added_keys)),
        counts=np.pad(extension.counts, (0, len(added_keys))),
    )


def _build_standalone_lexicon(corpus: Corpus, options: TrainingOptions) -> Lexicon:
    counts, min_count = corpus.count_keys(), options.min_count if options.smooth else 1
    keys = [key for key, count in counts.items() if count >= min_count]
    if options.words is None:
        flags, capitals = build_word_flags(corpus.get_spellings(filter(is_word, keys)).values(), corpus)
    else:
        flags, capitals = build_word_flags(options.words, corpus)
        keys = [
            key for key in keys if not (options.smooth and is_word(key)) or counts[key] >= _MIN_TERM_COUNT
        ]
    return replace(build_lexicon(corpus.language, counts, flags, keys), capitals=capitals)


def _build_extension_lexicon(base: CandidateGenerator, corpus: Corpus, options: TrainingOptions) -> Lexicon:
    """Return a lexicon of the corpus keys that `base` has, plus the new words, which alone have flags."""
    english, counts = base.lexicon, corpus.count_keys()

    def is_jargon(key: str) -> bool:
        if english.is_listed(key) or counts[key] < options.min_count or base.typos[key]:
            return False
        return counts[key] >= _MIN_TERM_COUNT or not base.edit_index.find_within_distance(key, 1)

    jargon = corpus.get_spellings(filter(is_jargon, filter_words(counts))).values()
    flags, capitals = build_word_flags([*jargon, *(options.words or ())], corpus)
    flags = {key: flag for key, flag in flags.items() if not english.is_listed(key)}
    lexicon = build_lexicon(english.language, counts, flags, filter(english.keys.__contains__, counts))
    return replace(lexicon, capitals={key: capitals[key] for key in flags.keys() & capitals.keys()})
