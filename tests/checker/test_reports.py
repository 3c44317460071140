"""Bugs reported against other checkers. `flag` maps each word to find to its first fix, or null."""

import json
from pathlib import Path, PurePath

import pytest

from meant.checker import apply_fixes, check
from meant.formats.registry import find_format

CASES = [
    json.loads(line) for line in Path(__file__).with_name("reports.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: next(iter([*case["flag"], *case["quiet"]])))
def test_report(model, case):
    text, parse = case["text"], find_format(PurePath(case["file"]))
    findings_by_word = {finding.word: finding for finding in check(text, parse, model)}
    assert findings_by_word.keys() >= case["flag"].keys()
    assert findings_by_word.keys().isdisjoint(case["quiet"])
    for word, fix in case["flag"].items():
        finding = findings_by_word[word]
        assert text[finding.start : finding.end] == word
        assert fix is None or finding.suggestions[0].text == fix
        for suggestion in finding.suggestions[:1]:
            rechecked = check(apply_fixes(text, [(finding, suggestion)]), parse, model)
            assert finding.start not in [other.start for other in rechecked]
