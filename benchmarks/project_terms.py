"""Fits and measures the project vocabulary on real projects.

    uv run benchmarks/project_terms.py fit DIRECTORY...
    uv run benchmarks/project_terms.py report DIRECTORY...

Each directory is a project that `project_typos.txt` has labels for. `fit` prints the fields of `TermWeights`.
`report` prints the findings' counts with the vocabulary off and on.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from meant.checker import check
from meant.formats.registry import find_format
from meant.project.fs.decoding import SkippedFileError
from meant.project.fs.text_file import read_text_file
from meant.project.index.file_vocabulary import FileVocabulary
from meant.project.index.resolution import resolve_project_queries
from meant.project.index.vocabulary_index import VocabularyIndex
from meant.project.walk import walk_files
from meant.project.workspace import Workspace
from meant_langmodel.decision.project_terms import compute_features

L2_PENALTY = 1.0
PRIOR_MEANS = {
    "word_files": -2.0,
    "identifier": -2.0,
    "identifier_files": -1.0,
    "joined": -2.0,
    "name": -2.0,
    "local_identifier": -2.0,
    "model_log_odds": -1.0,
    "short": -2.0,
    "lone_comment_typo": 0.0,
}
"""The kinds of evidence are correlated and few typos have any, so each is shrunk to a prior mean, not to 0."""
MAX_MARGIN = 1.6
"""No offset changes the finding of a word further below the threshold, and the model is not calibrated there."""
NEWTON_STEPS = 50


def read_typos():
    """Return the set of real typos in each project, by the project's name."""
    typos = {}
    for line in Path(__file__).with_name("project_typos.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            name, words = line.split(": ")
            typos.setdefault(name, set()).update(words.split())
    return typos


def check_project(root):
    """Yield each file's findings with their queries unresolved, and its `FileVocabulary`."""
    workspace, index = Workspace(root), VocabularyIndex(root, None)
    index.update()
    for path in walk_files(workspace, root):
        try:
            text = read_text_file(path).text
        except (SkippedFileError, OSError):
            continue
        project = workspace.get_project(path)
        parse = find_format(language=project.detect_format(path, text=text) or "plain")
        options = replace(project.options.with_path_language(path), project_queries=True)
        yield check(text, parse, project.get_model(), options), FileVocabulary(index, path)


def get_label_key(finding):
    return finding.typed.lower().replace(" ", "_")


def fit_weights(roots, typos):
    """Fit a logistic regression whose offset is the model's log odds, with one row for each word of a project."""
    rows = {}
    for root in roots:
        for findings, vocabulary in check_project(root):
            for finding in findings:
                query = finding.project_query
                if (
                    query
                    and (word := query.unknown_word)
                    and word.log_odds >= word.normal_threshold - MAX_MARGIN
                ):
                    features = compute_features(word, vocabulary.get_evidence(word.forms, word.language))
                    is_typo = get_label_key(finding) in typos[root.name]
                    rows.setdefault((root, word.key), (word.log_odds, is_typo, features))
    offsets, labels, features = zip(*rows.values(), strict=True)
    matrix = np.array([[row.get(name, 0) for name in PRIOR_MEANS] for row in features], float)
    prior = np.array(list(PRIOR_MEANS.values()))
    weights = prior.copy()
    for _ in range(NEWTON_STEPS):
        probabilities = 1 / (1 + np.exp(-(offsets + matrix @ weights)))
        gradient = matrix.T @ (probabilities - labels) + L2_PENALTY * (weights - prior)
        hessian = (matrix.T * probabilities * (1 - probabilities)) @ matrix + L2_PENALTY * np.eye(
            len(weights)
        )
        weights -= 0.5 * np.linalg.solve(hessian, gradient)
    print(f"{len(rows)} rows, {matrix.any(axis=1).sum()} with a feature")
    for name, weight in zip(PRIOR_MEANS, weights, strict=True):
        print(f"    {name}: float = {weight:.2f}")


def report_counts(roots, typos):
    totals = {"off": Counter(), "on": Counter()}
    for root in roots:
        results = {"off": [], "on": []}
        for findings, vocabulary in check_project(root):
            results["off"] += (f for f in findings if not (f.project_query and f.project_query.is_latent))
            results["on"] += resolve_project_queries(findings, vocabulary)
        reported = {}
        for mode, findings in results.items():
            counts = Counter(finding.code for finding in findings)
            real = [finding for finding in findings if get_label_key(finding) in typos[root.name]]
            counts["real"] = sum(finding.code == "misspelling" for finding in real)
            reported[mode] = Counter((finding.code, get_label_key(finding)) for finding in real)
            totals[mode] += counts
            print(f"{root.name}, {mode}: {format_counts(counts)}")
        for code, word in reported["off"] - reported["on"]:
            if code == "misspelling" or (
                code == "unknown-word" and ("misspelling", word) not in reported["on"]
            ):
                print(f"    lost: {word} ({code})")
    for mode, counts in totals.items():
        print(f"total, {mode}: {format_counts(counts)}")


def format_counts(counts):
    return (
        f"{counts['real']} of {counts['misspelling']} misspellings real, {counts['unknown-word']} hints, "
        f"{counts['inconsistency']} inconsistencies"
    )


def main(command, *directories):
    run = {"fit": fit_weights, "report": report_counts}[command]
    run([Path(directory).resolve() for directory in directories], read_typos())


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
