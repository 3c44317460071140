"""Measures the installed language packs beside Hunspell, and prints the tables of docs/languages.md.

sudo apt install hunspell hunspell-de-de hunspell-fr-classical hunspell-es
uv run --with ./langmodel/languages/de … benchmarks/languages.py SETS_DIRECTORY DATA_DIRECTORY [CODE...]
"""

import argparse
import json
import lzma
import re
import subprocess
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from peers import Flag
from scoring import WORD, count_results, find_overlapping_errors

from meant import Meant
from meant.formats.markdown import commonmark

PACKS = Path(__file__).parents[1] / "langmodel" / "languages"
DICTIONARIES = {"de": "de_DE", "fr": "fr_FR", "es": "es_ES"}
PLAIN_WORD = re.compile(rf"(?<![\w./\\]){WORD.pattern}(?![\w/\\(]|\.\w)")
KINDS = ("realword", "nonword")


def _read_json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def load_held_out_documents(code: str, data_directory: Path) -> tuple[list[dict], list[dict]]:
    """Return the data held out from training: a document of error lines for each repository, and clean ones."""
    settings = tomllib.loads((PACKS / code / "pyproject.toml").read_text("utf-8"))["tool"]["meant-pack"]
    documents = {repo: {"text": "", "errors": []} for repo in settings["held-out-errors"]}
    for fix in _read_json_lines(data_directory / code / "errors.jsonl"):
        if document := documents.get(fix["repo"]):
            line = fix["text"].lstrip()
            shift = len(document["text"]) + len(line) - len(fix["text"])
            document["errors"].append({**fix, "start": fix["start"] + shift, "end": fix["end"] + shift})
            document["text"] += line + "\n\n"
    clean = []
    for name in settings["held-out-text"]:
        lines = lzma.decompress((data_directory / code / "corpus" / f"{name}.txt.xz").read_bytes()).decode()
        paragraphs = lines.replace("⟨code⟩", "`code`").split("\n")
        texts = ("\n\n".join(paragraphs[index : index + 50]) for index in range(0, len(paragraphs), 50))
        clean += ({"text": text, "errors": []} for text in texts)
    return list(documents.values()), clean


def run_meant(documents: list[dict], _: str) -> Iterator[list[Flag]]:
    checker = Meant()
    for document in documents:
        findings = (
            finding
            for finding in checker.check(document["text"], "markdown")
            if finding.code != "letter-case"
        )
        yield [
            Flag(finding.start, finding.end, finding.suggestions[0].text if finding.suggestions else None)
            for finding in findings
        ]


def run_hunspell(documents: list[dict], code: str) -> Iterator[list[Flag]]:
    """Run Hunspell on the prose only, without paths, calls or names with digits."""

    def call_hunspell(mode: str, words: set[str]) -> str:
        command = ["hunspell", mode, "-i", "utf-8", "-d", DICTIONARIES[code]]
        return subprocess.run(
            command, input="\n".join(words), capture_output=True, encoding="utf-8", check=True
        ).stdout

    words = [
        [
            word
            for paragraph in commonmark.parse(document["text"]).paragraphs
            for _, start, end, is_verbatim in paragraph.segments
            if is_verbatim and paragraph.kind == "prose"
            for word in PLAIN_WORD.finditer(document["text"], start, end)
        ]
        for document in documents
    ]
    rejected_words = set(call_hunspell("-L", {word[0] for matches in words for word in matches}).split())
    # Suggesting is slow, so it is asked for only where it counts.
    pairs = zip(documents, words, strict=True)
    labelled = {
        word[0]
        for document, matches in pairs
        for word in matches
        if find_overlapping_errors(document, *word.span())
    }
    fixes = dict(
        re.findall(
            r"^& (\S+) \d+ \d+: ([^,\n]+)", call_hunspell("-a", labelled & rejected_words), re.MULTILINE
        )
    )
    for matches in words:
        yield [Flag(*word.span(), fixes.get(word[0])) for word in matches if word[0] in rejected_words]


def _format_row(code: str, name: str, errors: Counter[str], clean: Counter[str]) -> str:
    fixed_fractions = (f"{errors[f'{kind} fixed'] / errors[kind]:.0%} of {errors[kind]}" for kind in KINDS)
    return f"| {' | '.join((code, name, *fixed_fractions))} | {1000 * clean['alarms'] / clean['words']:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sets", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("codes", nargs="*", default=list(DICTIONARIES))
    args = parser.parse_args()
    tables: dict[str, list[str]] = {"Evaluation sets": [], "Held-out repositories": []}
    for code in args.codes:
        documents, (errors, clean) = (
            _read_json_lines(args.sets / f"{code}.jsonl"),
            load_held_out_documents(code, args.data),
        )
        for name, checker in (("Meant", run_meant), ("Hunspell", run_hunspell)):
            evaluation_counts, *held_out_counts = (
                count_results(subset, checker(subset, code)) for subset in (documents, errors, clean)
            )
            tables["Evaluation sets"].append(_format_row(code, name, evaluation_counts, evaluation_counts))
            tables["Held-out repositories"].append(_format_row(code, name, *held_out_counts))
    for title, rows in tables.items():
        header = "| | | Real-word errors fixed | Non-word errors fixed | False positives in 1,000 words |"
        print(f"{title}\n", header, "|---" * 5 + "|", *rows, "", sep="\n")


if __name__ == "__main__":
    main()
