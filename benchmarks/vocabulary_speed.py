"""Times the project vocabulary on a project of 5,000 files: the first index, and a warm check of one file.

uv run benchmarks/vocabulary_speed.py MARKDOWN_DIRECTORY
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from lsp_client import MEANT_COMMAND
from speed import measure_command
from texts import extract_paragraphs

from meant.project.index.vocabulary_index import VocabularyIndex

FILE_COUNT = 5000
ROUND_COUNT = 9
SAMPLE = "We did not recieve the quuxifier, so the file name is wrong.\n"
"""It has a finding, and words that make the check consult the index."""


def write_project(sources: list[Path], root: Path) -> None:
    paragraphs = [paragraph for file in sources for paragraph in extract_paragraphs(file.read_text("utf-8"))]
    for number in range(FILE_COUNT):
        path = root / str(number // 50) / f"{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        texts = (paragraphs[(2 * number + offset) % len(paragraphs)] for offset in (0, 1))
        path.write_text("\n\n".join(texts), "utf-8")
    (root / "sample.md").write_text(SAMPLE, "utf-8")
    # The setting is for one file, so that the two checks differ in nothing else.
    (root / "plain.md").write_text(SAMPLE, "utf-8")
    (root / "meant.toml").write_text('[[overrides]]\nfiles = ["plain.md"]\nvocabulary = false\n')
    time.sleep(2)  # A file that is younger than this is scanned again by every update.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("markdown", type=Path, help="a directory with about 400,000 words of Markdown")
    sources = sorted(parser.parse_args().markdown.rglob("*.md"))
    with tempfile.TemporaryDirectory() as temp_directory:
        root, cache_directory = Path(temp_directory, "project"), Path(temp_directory, "cache")
        os.environ["MEANT_CACHE_DIR"] = str(cache_directory)
        write_project(sources, root)

        def time_check(name: str, *, is_edited: bool) -> float:
            if is_edited:
                (root / name).write_text(f"{SAMPLE}\nIt was edited at {time.time_ns()}.\n", "utf-8")
            return measure_command(*MEANT_COMMAND, "check", name, cwd=root, run_count=1)

        print("| Work | With the vocabulary | Beside | Ratio |\n|---|---|---|---|")
        time_check("sample.md", is_edited=False)
        for label, is_edited in (("One unchanged file", False), ("One edited file", True)):
            rounds = [
                [time_check(name, is_edited=is_edited) for name in ("sample.md", "plain.md")]
                for _ in range(ROUND_COUNT)
            ]
            seconds, plain_seconds = map(median, zip(*rounds, strict=True))
            print(
                f"| {label} | {seconds:.3g} s | without {plain_seconds:.3g} s | {seconds / plain_seconds:.2f} |"
            )

        start = time.perf_counter()
        index = VocabularyIndex(root, cache_directory / "first")
        index.update()
        index.close()
        seconds = time.perf_counter() - start
        (root / "meant.toml").write_text("vocabulary = false\n")
        fast_seconds = measure_command(*MEANT_COMMAND, "check", "--fast", "--no-cache", cwd=root, run_count=1)
        print(
            f"| The first index | {seconds:.3g} s | `--fast` {fast_seconds:.3g} s | {seconds / fast_seconds:.2f} |"
        )


if __name__ == "__main__":
    main()
