"""Runs the other checkers on a directory of documents. `python peers.py FILE` runs Harper as a separate process."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

BENCHMARK_DIRECTORY = Path(__file__).parent


class Flag(NamedTuple):
    start: int
    end: int
    fix: str | None
    spelling: bool = True
    """False for advice on grammar or style, which is never counted as a false alarm."""


def install_cspell() -> None:
    if not (BENCHMARK_DIRECTORY / "node_modules").exists():
        subprocess.run(
            ["npm", "install", "--no-package-lock", "--silent"], cwd=BENCHMARK_DIRECTORY, check=True
        )


def _read_text(path: Path) -> str:
    return path.read_bytes().decode()


def _run_json_command(*command: str | Path) -> list[dict]:
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode and not run.stdout:
        sys.exit(f"{command[0]} failed: {run.stderr}")
    return [json.loads(line) for line in run.stdout.split("\n") if line]


def run_harper(paths: list[Path]) -> dict[Path, list[Flag]]:
    from harper import Language, Linter, SuggestionKind

    linter, flags = Linter(), defaultdict(list)
    for path in paths:
        language = Language.MARKDOWN if path.suffix == ".md" else Language.PLAINTEXT
        for lint in linter.lint(_read_text(path), language=language):
            fix = None
            for first in lint.suggestions[:1]:
                prefix = lint.problem_text if first.kind == SuggestionKind.INSERT_AFTER else ""
                fix = prefix + first.replacement_text
            flags[path].append(Flag(lint.span.start, lint.span.end, fix, lint.lint_kind == "Spelling"))
    return flags


def run_cspell(paths: list[Path]) -> dict[Path, list[Flag]]:
    install_cspell()
    flags = defaultdict(list)
    for issue in _run_json_command("node", BENCHMARK_DIRECTORY / "cspell.mjs", "findings", *paths):
        path = Path(issue["path"])
        start = len(_read_text(path).encode("utf-16-le")[: 2 * issue["offset"]].decode("utf-16-le"))
        flags[path].append(
            Flag(start, start + len(issue["text"]), next(iter(issue.get("suggestions") or ()), None))
        )
    return flags


def run_typos(paths: list[Path]) -> dict[Path, list[Flag]]:
    flags = defaultdict(list)
    for typo in _run_json_command("typos", "--isolated", "--format", "json", *paths):
        if "line_num" in typo:
            path = Path(typo["path"])
            *previous_lines, line = path.read_bytes().split(b"\n")[: typo["line_num"]]
            start = len(b"\n".join([*previous_lines, line[: typo["byte_offset"]]]).decode())
            flags[path].append(
                Flag(start, start + len(typo["typo"]), next(iter(typo["corrections"] or ()), None))
            )
    return flags


if __name__ == "__main__":
    print(sum(map(len, run_harper([Path(sys.argv[1])]).values())))
