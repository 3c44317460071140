"""Scores Meant on every correction in CWEB, punctuation and rewording included, as published results do."""

import re
from collections import Counter
from pathlib import Path
from statistics import mean

from meant.checker import Options, check
from meant.formats.registry import find_format
from meant_langmodel import Model

_SENTENCES_PER_DOCUMENT = 20


def _normalise(text: str) -> tuple[str, ...]:
    """Return the words and marks of `text`, which are the same whether or not CWEB has tokenised it."""
    return tuple(re.findall(r"\w+|\S", re.sub(r" (?=n['’]t\b)", "", text)))


def _find_corrections(rows: list[dict], model: Model) -> list[set[tuple[str, ...]]]:
    """Return, for each sentence in `rows`, the result of applying each finding's first fix by itself."""
    text = "".join(row["text"] + "\n\n" for row in rows)
    findings = check(text, find_format(Path("a.txt")), model, Options())
    corrections, start = [], 0
    for row in rows:
        end = start + len(row["text"])
        corrections.append(
            {
                _normalise(
                    text[start : finding.start] + finding.suggestions[0].text + text[finding.end : end]
                )
                for finding in findings
                if start <= finding.start < end and finding.suggestions and finding.code != "unknown-word"
            }
        )
        start = end + 2
    return corrections


def score_domains(rows: list[dict], model: Model) -> list[list[str]]:
    """Return the precision, recall and F0.5 of each domain, averaged over the two annotators."""
    table = []
    for domain in "GS":
        sentences, counts = [row for row in rows if row["domain"] == domain], (Counter(), Counter())
        for start in range(0, len(sentences), _SENTENCES_PER_DOCUMENT):
            document = sentences[start : start + _SENTENCES_PER_DOCUMENT]
            for row, proposed in zip(document, _find_corrections(document, model), strict=True):
                for count, edits in zip(counts, row["references"], strict=True):
                    tokens = row["tokens"]
                    expected = {
                        _normalise(" ".join([*tokens[:first], fix, *tokens[last:]]))
                        for first, last, fix in edits
                    }
                    count.update(
                        correct=len(proposed & expected), proposed=len(proposed), expected=len(expected)
                    )
        precision = mean(count["correct"] / count["proposed"] for count in counts)
        recall = mean(count["correct"] / count["expected"] for count in counts)
        f_score = mean(
            1.25 * count["correct"] / (0.25 * count["expected"] + count["proposed"]) for count in counts
        )
        table.append([f"CWEB-{domain}", *(f"{100 * value:.1f}" for value in (precision, recall, f_score))])
    return table
