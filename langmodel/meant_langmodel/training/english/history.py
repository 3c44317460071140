"""Reads the errors that were fixed in repositories' histories, as labelled sentences without their markup."""

import json
from collections import defaultdict
from pathlib import Path

from meant_langmodel.languages.en import LANGUAGE
from meant_langmodel.training.english.sources import (
    HELD_OUT_REPOSITORIES,
    TEST_REPOSITORIES,
    is_calibration_repository,
    read_lines,
)
from meant_langmodel.training.labelled import LabelledSentence
from meant_langmodel.training.markup_labels import label_revision, label_sentences


def load_paragraphs(errors: Path) -> dict[str, list[LabelledSentence]]:
    """Return, by repository, the distinct sentences of the paragraphs that a commit corrected."""
    by_repository: defaultdict[str, dict[str, LabelledSentence]] = defaultdict(dict)
    with (errors / "commits.jsonl").open(encoding="utf-8") as file:
        for row in map(json.loads, file):
            sentences = by_repository[row["id"].partition("@")[0]]
            for sentence in label_sentences(row["text"], row["errors"], LANGUAGE.tokenizer):
                if sentence.labels or sentence.typed not in sentences:
                    sentences[sentence.typed] = sentence
    return {repo: list(sentences.values()) for repo, sentences in by_repository.items()}


def load_training_paragraphs(errors: Path) -> dict[str, list[LabelledSentence]]:
    """Return the result of `load_paragraphs` without the calibration repositories."""
    return {
        repo: sentences
        for repo, sentences in load_paragraphs(errors).items()
        if repo not in HELD_OUT_REPOSITORIES
    }


def load_revisions(errors: Path, *, held_out: bool) -> list[LabelledSentence]:
    """Return the distinct sentences of errors/pairs.jsonl.xz, from the calibration repositories or from the rest."""
    sentences: dict[str, LabelledSentence] = {}
    for row in map(json.loads, read_lines(errors / "pairs.jsonl.xz")):
        repository = row["id"].partition("@")[0]
        if is_calibration_repository(repository) == held_out and repository not in TEST_REPOSITORIES:
            for sentence in label_revision(row["text"], row["after"], LANGUAGE.tokenizer):
                if sentence.labels or sentence.typed not in sentences:
                    sentences[sentence.typed] = sentence
    return list(sentences.values())


def load_one_word_fixes(errors: Path) -> dict[str, list[LabelledSentence]]:
    """Return, by repository, the sentence of each one-word fix, limited to its line."""
    by_repository: defaultdict[str, list[LabelledSentence]] = defaultdict(list)
    with (errors / "git-typos.jsonl").open(encoding="utf-8") as file:
        for row in map(json.loads, file):
            by_repository[row["repo"]] += [
                sentence
                for sentence in label_sentences(row["text"], [row], LANGUAGE.tokenizer)
                if sentence.labels
            ]
    return by_repository
