"""The text and real errors that the English networks are trained on."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from meant_langmodel.languages.en import LANGUAGE
from meant_langmodel.lexicon.batch import Sentence
from meant_langmodel.training.english import sources
from meant_langmodel.training.english.calibration import sample_general_prose
from meant_langmodel.training.markup_labels import align_sentences, apply_fixes
from meant_langmodel.training.networks.corpus import TrainingSources
from meant_langmodel.training.networks.labels import SentencePair


def _get_repository(row: dict[str, Any]) -> str:
    return str(row["id"].partition("@")[0])


def _extract_pairs(row: dict[str, Any]) -> Iterator[SentencePair]:
    tokenizer = LANGUAGE.tokenizer
    corrected_text = row["after"] if "after" in row else apply_fixes(row["text"], row["errors"])
    for typed, corrected in align_sentences(row["text"], corrected_text, tokenizer):
        yield Sentence.from_text(typed, tokenizer), Sentence.from_text(corrected, tokenizer)


def load_network_sources(data_directory: Path) -> TrainingSources:
    corpus, errors = data_directory / "corpus", data_directory / "errors"
    with (errors / "commits.jsonl").open(encoding="utf-8") as file:
        commits = [
            (row, _get_repository(row) in sources.HELD_OUT_REPOSITORIES) for row in map(json.loads, file)
        ]
    pairs = (
        (row, sources.is_calibration_repository(_get_repository(row)))
        for row in map(json.loads, sources.read_lines(errors / "pairs.jsonl.xz"))
    )
    training_pairs: list[SentencePair] = []
    validation_pairs: list[SentencePair] = []
    for row, is_held_out in chain(commits, pairs):
        (validation_pairs if is_held_out else training_pairs).extend(_extract_pairs(row))
    return TrainingSources(
        {corpus / f"{text.name}.txt.xz": text.weight for text in sources.load_training_text(corpus)},
        training_pairs,
        validation_pairs,
        {
            sentence.typed
            for passage in sample_general_prose(corpus, LANGUAGE.tokenizer)
            for sentence in passage
        },
        sources.load_listed_typos(errors) + sources.load_learner_errors(errors),
    )
