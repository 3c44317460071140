"""Times `meant check` on directory trees: a cached run compared with `cspell --cache`, and on many small files.

uv run benchmarks/trees.py MARKDOWN_DIRECTORY
"""

import argparse
import os
import random
import shutil
import tempfile
from pathlib import Path
from statistics import median

from lsp_client import MEANT_COMMAND
from peers import install_cspell
from speed import CSPELL_COMMAND, measure_command
from texts import extract_paragraphs

ROUND_COUNT = 9
SMALL_FILE_COUNT = 5000


def benchmark_cached_runs(files: list[Path], tree: Path) -> None:
    """Each round adds a sentence to one file, drawn at random, and times both checkers."""
    commands = (
        (*MEANT_COMMAND, "check"),
        (*CSPELL_COMMAND, "--cache", "--cache-location", tree.parent / "cspell", "**/*.md"),
    )

    def time_both_checkers() -> list[float]:
        return [measure_command(*command, cwd=tree, run_count=1) for command in commands]

    def print_row(label: str, rounds: list[list[float]]) -> None:
        meant_seconds, cspell_seconds = map(median, zip(*rounds, strict=True))
        speedup = cspell_seconds / meant_seconds
        print(
            f"| {label} | {meant_seconds:.3g} s | cspell {cspell_seconds:.3g} s | {speedup:.1f} times as fast |",
            flush=True,
        )

    kilowords = sum(len(file.read_text("utf-8").split()) for file in files) // 1000
    time_both_checkers()
    print_row(
        f"{kilowords}k words in {len(files)} files again, none changed",
        [time_both_checkers() for _ in range(ROUND_COUNT)],
    )
    rounds = []
    for number, file in enumerate(random.Random(0).choices(files, k=ROUND_COUNT)):
        with file.open("a", encoding="utf-8") as stream:
            stream.write(f"\n\nStep {number} of the run is much faster then the one before it.\n")
        rounds.append(time_both_checkers())
    print_row("The same, one changed", rounds)


def benchmark_small_files(files: list[Path], directory: Path) -> None:
    prose = [paragraph for file in files for paragraph in extract_paragraphs(file.read_text("utf-8"))][
        : 2 * SMALL_FILE_COUNT
    ]
    paragraphs_per_file = len(prose) / SMALL_FILE_COUNT
    texts = [
        "\n\n".join(prose[int(index * paragraphs_per_file) : int((index + 1) * paragraphs_per_file)]) + "\n\n"
        for index in range(SMALL_FILE_COUNT)
    ]
    for number, text in enumerate(texts):
        (directory / "many" / str(number // 50)).mkdir(parents=True, exist_ok=True)
        (directory / "many" / str(number // 50) / f"{number}.md").write_text(text, "utf-8")
    (directory / "one.md").write_text("".join(texts), "utf-8")
    kilowords = sum(len(text.split()) for text in texts) // 1000
    for flags, run_count in ((("check",), 1), (("check", "--fast"), 3)):
        many_files_seconds, one_file_seconds = (
            measure_command(*MEANT_COMMAND, *flags, "--no-cache", path, cwd=directory, run_count=run_count)
            for path in ("many", "one.md")
        )
        label = f"`meant {' '.join(flags)}`, {kilowords}k words in {SMALL_FILE_COUNT:,} files"
        ratio = f"{many_files_seconds / one_file_seconds:.2f} times as long"
        print(
            f"| {label} | {many_files_seconds:.3g} s | one file {one_file_seconds:.3g} s | {ratio} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("markdown", type=Path, help="a directory with about 400,000 words of Markdown")
    sources = sorted(parser.parse_args().markdown.rglob("*.md"))
    install_cspell()
    print("| Work | Meant | Beside | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temp_directory:
        directory = Path(temp_directory)
        os.environ["MEANT_CACHE_DIR"] = str(directory / "cache")
        (directory / "tree").mkdir()
        benchmark_cached_runs(
            [shutil.copyfile(file, directory / "tree" / f"{index}.md") for index, file in enumerate(sources)],
            directory / "tree",
        )
        benchmark_small_files(sources, directory)


if __name__ == "__main__":
    main()
