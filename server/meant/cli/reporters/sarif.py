"""Findings as one SARIF 2.1.0 log, for code scanning."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple, get_args
from urllib.parse import quote

from meant.checker import CODES, Code
from meant.cli.reporters.findings import LocatedFinding, dump_json, get_repository_path
from meant.project.config.settings import DEFAULT_SEVERITY, Severity
from meant.project.vocabulary.dismissals import get_finding_key

MAX_RESULTS = 25_000
"""GitHub rejects a run with more."""

_ADD_WORD_HELP = "If the word is right, add it to `.meant-words.txt`."
_KEEP_WORDING_HELP = (
    "If the wording is right, keep it with `meant check --interactive`, which writes to `.meant-ignore`."
)


class _Rule(NamedTuple):
    name: str
    short: str
    full: str
    help: str
    """Markdown that is also readable as plain text."""


_RULES: dict[str, _Rule] = {
    "misspelling": _Rule(
        "Misspelling",
        "Not a word, and probably a typo",
        "The word is in no dictionary or word list, and a word that is close to it fits the sentence.",
        f"Use the suggested word. `meant check --fix` corrects the nearly certain ones. {_ADD_WORD_HELP}",
    ),
    "wrong-word": _Rule(
        "WrongWord",
        "A word, but probably not the one meant",
        'The word exists, but a similar one is far likelier in this sentence, as "than" is in "faster then".',
        f"Read the sentence with the suggested word. {_KEEP_WORDING_HELP}",
    ),
    "missing-word": _Rule(
        "MissingWord",
        "A word has probably been left out",
        'The sentence is far likelier with one more short word, such as "the" or "to".',
        f"Read the sentence with the suggested word put in. {_KEEP_WORDING_HELP}",
    ),
    "extra-word": _Rule(
        "ExtraWord",
        "A word has probably been left in",
        "The sentence is far likelier without this word, which an edit may have left behind.",
        f"Read the sentence without the word. {_KEEP_WORDING_HELP}",
    ),
    "letter-case": _Rule(
        "LetterCase",
        "A word with the wrong capitals",
        'The letters are right, but the word is written with other capitals, as "London" is.',
        f"Use the suggested capitals. {_KEEP_WORDING_HELP}",
    ),
    "unknown-word": _Rule(
        "UnknownWord",
        "Not a word, with no likely fix",
        "The word is in no dictionary or word list, and no similar word fits. It may be a name or a term.",
        f"Check its spelling. {_ADD_WORD_HELP}",
    ),
    "dialect": _Rule(
        "Dialect",
        "Spelled as in another dialect",
        "The spelling is right in another dialect, but not in the one that the `dialect` setting names.",
        f"Use the suggested spelling. {_ADD_WORD_HELP}",
    ),
    "forbidden-word": _Rule(
        "ForbiddenWord",
        "A word that the project forbids",
        "The word or phrase is in the `forbidden` setting, or in another checker's list of forbidden words.",
        "Use the project's replacement, or reword the sentence.",
    ),
    "inconsistency": _Rule(
        "Inconsistency",
        "A correct spelling, but not the one used elsewhere",
        'The file, or else the project, clearly prefers another spelling of the word, such as "email" for "e-mail".',
        f"Use the preferred spelling. {_KEEP_WORDING_HELP}",
    ),
    "punctuation": _Rule(
        "Punctuation",
        "A missing, extra or misplaced punctuation mark",
        "A missing or extra comma, hyphen or full stop, a space before a mark, or a doubled mark.",
        f"Read the sentence with the suggested punctuation. {_KEEP_WORDING_HELP}",
    ),
}


def _build_rule(code: Code) -> dict[str, object]:
    rule = _RULES[code]
    return {
        "id": code,
        "name": rule.name,
        "shortDescription": {"text": rule.short},
        "fullDescription": {"text": rule.full},
        "help": {"text": rule.help, "markdown": rule.help},
        "defaultConfiguration": {"level": _get_level(DEFAULT_SEVERITY[code])},
        "properties": {"tags": ["spelling"]},
    }


def _get_level(severity: Severity) -> str:
    return severity if severity in ("error", "warning") else "note"


def _build_message(text: str) -> dict[str, str]:
    """Return a SARIF message, escaping square brackets (links) and braces (placeholders)."""
    return {
        "text": text.translate(str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}))
    }


def _build_result(located: LocatedFinding, fingerprint_counts: Counter[tuple[str, str]]) -> dict[str, object]:
    """Return a SARIF result. `fingerprint_counts` distinguishes identical findings within a file."""
    finding = located.finding
    # The fingerprint depends only on the words, so an alert survives moved or rewrapped lines.
    fingerprint = hashlib.sha256(ascii((finding.code, *get_finding_key(finding))).encode()).hexdigest()[:16]
    fingerprint_counts[located.name, fingerprint] += 1
    path = get_repository_path(located.name)
    artifact = {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}
    keys = ("startLine", "startColumn", "endLine", "endColumn")
    region = dict(zip(keys, (*located.start, *located.end), strict=True))
    replacements = [
        {"deletedRegion": region, "insertedContent": {"text": text}}
        for text in dict.fromkeys(suggestion.text for suggestion in finding.suggestions)
    ]
    return {
        "ruleId": finding.code,
        "level": _get_level(located.severity),
        "message": _build_message(finding.message),
        # GitHub's upload action computes `primaryLocationLineHash` itself, and warns about any other value.
        "partialFingerprints": {
            "wordingHash/v1": f"{fingerprint}:{fingerprint_counts[located.name, fingerprint]}"
        },
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "fixes": [
            {"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}
            for replacement in replacements
        ],
        "properties": {"probability": round(finding.probability, 4)},
    }


def _limit_results(findings: Sequence[LocatedFinding]) -> list[LocatedFinding]:
    """Return the `MAX_RESULTS` most severe, then most probable, of `findings`, in their original order."""
    severities = get_args(Severity)
    ranked_indices = sorted(
        range(len(findings)),
        key=lambda index: (severities.index(findings[index].severity), -findings[index].finding.probability),
    )
    return [findings[index] for index in sorted(ranked_indices[:MAX_RESULTS])]


def format_sarif(findings: Sequence[LocatedFinding], errors: list[str]) -> tuple[str, list[str]]:
    """Return the log and its warnings."""
    warnings = []
    if len(findings) > MAX_RESULTS:
        warnings.append(
            f"The SARIF log has only {MAX_RESULTS:,} of {len(findings):,} findings, which is GitHub's limit. "
            "--format json has no limit"
        )
    rules = [_build_rule(code) for code in CODES]
    fingerprint_counts: Counter[tuple[str, str]] = Counter()
    notifications = [{"level": "error", "message": _build_message(error)} for error in errors]
    notifications += ({"level": "warning", "message": _build_message(warning)} for warning in warnings)
    run = {
        "tool": {"driver": {"name": "Meant", "version": version("meant"), "rules": rules}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_build_result(located, fingerprint_counts) for located in _limit_results(findings)],
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    return dump_json({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2), warnings
