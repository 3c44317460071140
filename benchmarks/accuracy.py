"""Measures Meant beside Harper, cspell and typos, prints the tables of docs/accuracy.md and draws its plot.

uv run --group bench benchmarks/accuracy.py DATA_DIRECTORY
"""

import argparse
import json
import lzma
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cweb
import peers
from peers import Flag
from scoring import count_results, find_overlapping_errors, is_correct_fix
from tqdm import tqdm

from meant.autofix import mark_safe_fixes
from meant.checker import Finding, Options, check
from meant.formats.registry import detect_format_name, find_format
from meant_langmodel import ErrorSite, Model
from meant_langmodel.training.english.sources import TEST_REPOSITORIES

SETS = ("docs", "web", "edited", "commits", "learners", "sites")
UNSEEN_COLUMNS = (("unseen", "all realword form missing extra nonword"),)
CONTEXT_COLUMNS = (
    ("commits", "all realword form missing extra"),
    ("learners", "form missing"),
    ("sites", "alarms"),
    ("edited", "alarms"),
)
DOCUMENT_COLUMNS = (("docs", "realword form nonword alarms"), ("web", "realword form nonword alarms"))
"""The columns of the tables, by set."""
AUTOFIX_SETS = ("docs", "web", "edited")
CONTEXTUAL_KINDS = ("realword", "form", "missing", "extra")
KIND_LABELS = {"realword": "real-word", "nonword": "non-word"}
UNLABELLED_CODES = ("letter-case", "punctuation", "inconsistency")
"""No set but CWEB labels these in full."""
PLOT_THRESHOLDS = (0.98, 0.95, 0.9, 0.8, 0.65, 0.5, 0.35, 0.2, 0.1)
PLOT_PATH = Path(__file__).parents[1] / "docs" / "images" / "accuracy.svg"

Flags = dict[str, list[list[Flag]]]
"""For each set, each document's flags."""


def compute_metrics(documents: list[dict], flags: list[list[Flag]]) -> dict[str, float]:
    """Return the fraction fixed of each kind of error, and the false positives per 1,000 words."""
    counts = count_results(documents, flags)
    for suffix in ("", " fixed"):
        counts["all" + suffix] = sum(counts[kind + suffix] for kind in CONTEXTUAL_KINDS)
    fixed_fractions = {
        kind: counts[f"{kind} fixed"] / counts[kind]
        for kind in ("all", "nonword", *CONTEXTUAL_KINDS)
        if counts[kind]
    }
    return {"alarms": 1000 * counts["alarms"] / counts["words"], **fixed_fractions}


def _to_flag(finding: Finding) -> Flag:
    return Flag(finding.start, finding.end, finding.suggestions[0].text if finding.suggestions else None)


@dataclass(frozen=True, eq=False)
class CachingModel(Model):
    """Scores each sentence once, so that a run with other options costs only the cheap steps."""

    cache: dict[tuple[str, bool], tuple[ErrorSite, ...]] = field(default_factory=dict)

    def score_sentences(
        self, sentences: Sequence[str], *, fast: bool = False, threads: int | None = None
    ) -> list:
        unscored = [sentence for sentence in sentences if (sentence, fast) not in self.cache]
        results = super().score_sentences(unscored, fast=fast, threads=threads)
        self.cache.update(zip([(sentence, fast) for sentence in unscored], results, strict=True))
        return [self.cache[sentence, fast] for sentence in sentences]


def run_meant(sets: dict[str, list[dict]], model: Model, options: Options) -> dict[str, list[list[Finding]]]:
    def check_document(document: dict) -> list[Finding]:
        text, path = document["text"], Path("a" + document["suffix"])
        findings = mark_safe_fixes(
            check(text, find_format(path), model, options), text, detect_format_name(path)
        )
        return [finding for finding in findings if finding.code not in UNLABELLED_CODES]

    return {
        name: [*map(check_document, tqdm(documents, f"Meant on {name}", disable=None, leave=False))]
        for name, documents in sets.items()
    }


def select_flags(
    findings: dict[str, list[list[Finding]]],
    predicate: Callable[[Finding], bool] = lambda finding: finding.code != "unknown-word",
) -> Flags:
    return {
        name: [[_to_flag(finding) for finding in results if predicate(finding)] for results in documents]
        for name, documents in findings.items()
    }


def run_peer(peer: Callable, sets: dict[str, list[dict]], model: Model) -> Flags:
    """Run `peer` on `sets`. A flag in code or on a British spelling does not count as a false positive."""
    flags = {}
    for name, documents in sets.items():
        with tempfile.TemporaryDirectory() as directory:
            paths = [
                Path(directory, f"{number}{document['suffix']}") for number, document in enumerate(documents)
            ]
            for path, document in zip(paths, documents, strict=True):
                path.write_bytes(document["text"].encode())
            results = peer(paths)
        flags[name] = []
        for path, document in zip(paths, documents, strict=True):
            text = document["text"]
            prose = bytearray(len(text))
            for paragraph in find_format(path)(text).paragraphs:
                for _, start, end, is_verbatim in paragraph.segments:
                    prose[start:end] = bytes([is_verbatim]) * (end - start)
            flags[name].append(
                [
                    flag
                    if all(prose[flag.start : flag.end])
                    and not model.respell_word(text[flag.start : flag.end], "en-US")
                    else flag._replace(spelling=False)
                    for flag in results[path]
                ]
            )
    return flags


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    print(*(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)), "", sep="\n")


def print_comparison(sets: dict[str, list[dict]], checkers: dict[str, Flags], columns: tuple) -> None:
    header = [f"{name}: {KIND_LABELS.get(kind, kind)}" for name, kinds in columns for kind in kinds.split()]
    rows = []
    for checker, flags in checkers.items():
        rows.append([checker])
        for name, kinds in columns:
            metrics = compute_metrics(sets[name], flags[name])
            rows[-1] += [
                format(metrics[kind], ".2f" if kind == "alarms" else ".0%") for kind in kinds.split()
            ]
    _print_table(["", *header], rows)


def print_autofixes(sets: dict[str, list[dict]], findings: dict[str, list[list[Finding]]]) -> None:
    edits = [
        (document, finding)
        for name in AUTOFIX_SETS
        for document, results in zip(sets[name], findings[name], strict=True)
        for finding in results
        if finding.certain
    ]
    print(f"{len(edits)} autofixes. These do not match a label's fix:")
    for document, finding in edits:
        labels = find_overlapping_errors(document, finding.start, finding.end)
        if not any(is_correct_fix(document["text"], _to_flag(finding), error) for error in labels):
            print(
                f"  {finding.word} > {_to_flag(finding).fix}",
                *(f"({error['kind']} {error['right']})" for error in labels),
            )


def _apply_threshold(findings: dict[str, list[list[Finding]]], threshold: float) -> Flags:
    """Return the flags without hints, and without `wrong-word` findings of a probability below `threshold`."""
    return select_flags(
        findings,
        lambda finding: (
            finding.probability >= threshold
            if finding.code == "wrong-word"
            else finding.code != "unknown-word"
        ),
    )


def save_plot(sets: dict[str, list[dict]], model: Model, peer_flags: dict[str, Flags]) -> None:
    from matplotlib import pyplot, ticker

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "meant"})
    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    for name, panel in zip(SETS, panels, strict=False):

        def get_point(flags: Flags, name: str = name) -> tuple[float, float]:
            metrics = compute_metrics(sets[name], flags[name])
            return metrics["alarms"], metrics["realword"]

        for label, fast in (("Meant", False), ("Meant --fast", True)):
            options = Options(fast=fast, confidence=frozenset([("wrong-word", min(PLOT_THRESHOLDS))]))
            findings = run_meant({name: sets[name]}, model, options)
            points = {
                threshold: get_point(_apply_threshold(findings, threshold)) for threshold in PLOT_THRESHOLDS
            }
            (line,) = panel.plot(*zip(*points.values(), strict=True), label=label)
            panel.plot(*points[0.5], "o", color=line.get_color())
        for label, flags in peer_flags.items():
            panel.plot(*get_point(flags), "s", color="0.3")
            panel.annotate(label, get_point(flags), xytext=(0, 6), textcoords="offset points", ha="center")
        panel.set(
            title=name, xscale="log", xlim=(0.01, 40), ylim=(-0.02, 0.8), xlabel="false alarms in 1,000 words"
        )
        panel.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
        panel.yaxis.set_major_formatter(ticker.PercentFormatter(1))
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("real-word errors fixed")
    panels[0].legend(title="dot: the default", loc="upper left")
    figure.savefig(PLOT_PATH, metadata={"Date": None, "Creator": None})


def load_sets(directory: Path) -> dict[str, list[dict]]:
    def read_rows(data: bytes) -> list[dict]:
        return list(map(json.loads, data.splitlines()))

    sets = {name: read_rows((directory / "eval" / f"{name}.jsonl").read_bytes()) for name in (*SETS, "cweb")}
    revisions = read_rows(lzma.decompress((directory / "errors/pairs.jsonl.xz").read_bytes()))
    sets["unseen"] = [
        row for row in revisions if row["errors"] and row["id"].partition("@")[0] in TEST_REPOSITORIES
    ]
    return sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory that contains eval/ and errors/")
    parser.add_argument("--no-peers", action="store_true", help="measure Meant alone, and draw no plot")
    args = parser.parse_args()
    sets, bundled = load_sets(args.data), Model.load()
    model, cweb_rows = CachingModel(bundled.components, bundled.weights), sets.pop("cweb")
    findings = run_meant(sets, model, Options())
    flags = {
        "**Meant**": select_flags(findings),
        "`--sensitivity low`": select_flags(run_meant(sets, model, Options(sensitivity="low"))),
        "`--sensitivity high`": select_flags(run_meant(sets, model, Options(sensitivity="high"))),
        "`--fast`": select_flags(run_meant(sets, model, Options(fast=True))),
        "`--strict`": select_flags(findings, lambda _: True),
        "`--fix`": select_flags(findings, lambda finding: finding.certain),
    }
    runners = {"Harper": peers.run_harper, "cspell": peers.run_cspell, "typos": peers.run_typos}
    peer_flags = {name: run_peer(peer, sets, model) for name, peer in runners.items() if not args.no_peers}
    for columns in (UNSEEN_COLUMNS, CONTEXT_COLUMNS, DOCUMENT_COLUMNS):
        print_comparison(sets, flags | peer_flags, columns)
    _print_table(["", "Precision", "Recall", "F0.5"], cweb.score_domains(cweb_rows, model))
    print_autofixes(sets, findings)
    if peer_flags:
        save_plot(sets, model, peer_flags)


if __name__ == "__main__":
    main()
