"""Reads the corpus and the lists of real errors, excluding the calibration repositories from both."""

import csv
import json
import lzma
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from meant_langmodel.text.tokens import fold_word
from meant_langmodel.training.counts.corpus import CorpusSource

CORPUS_BY_REPOSITORY = {
    "18F/18f.gsa.gov": "gh_18f_blog",
    "MicrosoftDocs/PowerShell-Docs": "gh_powershell",
    "OWASP/CheatSheetSeries": "gh_owasp",
    "ethereum/EIPs": "gh_eips",
    "golang/proposal": "gh_go_proposal",
    "kubernetes/community": "gh_k8s_community",
    "kubernetes/enhancements": "gh_k8s_enhancements",
    "python/peps": "gh_peps",
    "reactjs/react.dev": "gh_react_dev",
    "russkev/content": "gh_mdn_2021",
    "rust-lang/blog.rust-lang.org": "gh_rust_blog",
    "rust-lang/book": "gh_rust_book",
    "rust-lang/rustc-dev-guide": "gh_rustc_dev_guide",
}
"""The corpus file that holds each repository's corrected text."""

HELD_OUT_REPOSITORIES = (
    *("MicrosoftDocs/PowerShell-Docs", "OWASP/CheatSheetSeries", "reactjs/react.dev"),
    *(
        "rails/rails",
        "JetBrains/kotlin-web-site",
        "nestjs/docs.nestjs.com",
        "vuejs/v2.vuejs.org",
        "pytest-dev/pytest",
    ),
)
"""The calibration data. Their text and their typos are excluded from training."""

TEST_REPOSITORIES = (
    *("gatsbyjs/gatsby", "scikit-learn/scikit-learn", "electron/electron"),
    *("pallets/flask", "prometheus/docs"),
)
"""Of errors/pairs.jsonl.xz. They are excluded from training and from calibration, to report accuracy on."""

# By file name prefix. Users write documentation, posts and mail, not encyclopedias or novels.
_WEIGHTS = (
    (("gh_peps", "gh_rust", "gh_go", "deb_rust", "deb_python"), 3.0),
    (("wikipedia", "simplewiki", "fiction_eltec", "deb_wordnet", "oanc_technical"), 0.4),
    (("gh_", "deb_", "blog_", "guide_", "nltk_", "sentences_"), 2.0),
)


class Fix(NamedTuple):
    """A one-word fix from a repository's history, in its line."""

    repo: str
    text: str
    start: int
    end: int
    wrong: str
    right: str


def is_calibration_repository(repository: str) -> bool:
    """Whether `repository`, of errors/pairs.jsonl.xz, is in the quarter that is excluded from training."""
    return zlib.crc32(repository.encode()) % 4 == 0


def read_lines(path: Path) -> Iterator[str]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        yield from file


def load_training_text(corpus: Path) -> Iterator[CorpusSource]:
    held_out = {CORPUS_BY_REPOSITORY.get(repo) for repo in HELD_OUT_REPOSITORIES}
    for path in sorted(corpus.glob("*.txt.xz")):
        name = path.name.removesuffix(".txt.xz")
        if name not in held_out:
            weight = next((weight for prefixes, weight in _WEIGHTS if name.startswith(prefixes)), 1.0)
            yield CorpusSource(name, read_lines(path), weight)


def load_fixes(errors: Path) -> list[Fix]:
    """Return the fixes from the repositories that are not held out."""
    with (errors / "git-typos.jsonl").open(encoding="utf-8") as file:
        rows = [Fix(*(row[field] for field in Fix._fields)) for row in map(json.loads, file)]
    return [fix for fix in rows if fix.repo not in HELD_OUT_REPOSITORIES]


def load_learner_errors(errors: Path) -> list[tuple[str, str]]:
    """Return one (typed, meant) pair per occurrence."""
    with (errors / "toefl-spell.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(fold_word(row["Misspelling"]), fold_word(row["Correction"])) for row in rows]


def load_known_typos(errors: Path) -> set[str]:
    """Return the strings to exclude from the lexicon: listed typos, and words that learners often run together."""
    learners = Counter(load_learner_errors(errors))
    run_together = {typed for (typed, meant), count in learners.items() if " " in meant and count > 1}
    return {typed for typed, _ in load_listed_typos(errors)} | run_together


def load_listed_typos(errors: Path) -> list[tuple[str, str]]:
    """Return (typed, meant) pairs, without frequencies."""
    with (errors / "typos-words.csv").open(encoding="utf-8") as file:
        return [
            (fold_word(typed), fold_word(meant))
            for typed, *fixes in csv.reader(file)
            for meant in fixes
            if meant
        ]
