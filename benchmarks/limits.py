"""Measures time and memory on large and pathological inputs, under resource limits.

uv run benchmarks/limits.py MARKDOWN_DIRECTORY [TRIAL...]
"""

import argparse
import json
import multiprocessing
import random
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from pathlib import Path
from string import ascii_lowercase

from lsp_client import LspClient
from texts import concatenate_markdown, extract_paragraphs

from meant import Meant
from meant.formats.code.languages import LANGUAGES
from meant.formats.registry import FORMAT_NAMES

Rows = Iterator[tuple[str, str]]
MEMORY_LIMIT_BYTES, CPU_LIMIT_SECONDS = 2 << 30, 300
FORMATS_BY_COMMENT_MARKER = {"--": "lua sql dash-comments", "#": "python ruby shell yaml toml hash-comments"}


def set_resource_limits() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_SECONDS, CPU_LIMIT_SECONDS))


def measure_check(text: str, name: str) -> tuple[float, float]:
    """Return the duration in seconds, and the process's peak memory in MiB."""
    meant, start_time = Meant(), time.perf_counter()
    meant.check(text, name)
    return time.perf_counter() - start_time, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def create_limited_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), set_resource_limits)


def embed_as_prose(name: str, text: str) -> str:
    """Return source in the format `name` that contains `text` as prose."""
    if name == "notebook":
        return json.dumps({"cells": [{"cell_type": "markdown", "source": [text]}]})
    if name not in LANGUAGES:
        return text
    marker = next(
        (marker for marker, names in FORMATS_BY_COMMENT_MARKER.items() if name in names.split()), "//"
    )
    return "<?php " * (name == "php") + f"{marker} {text}\n"


def benchmark_pathological_input(text: str) -> Rows:
    """Sentences repeat, so that this times the parser. `benchmark_scaling` times the model."""
    line = "We did not recieve the letter that you sent to us before the end of the long, cold winter. "
    prose = {
        "A 1 MB line": line * (1_000_000 // len(line)),
        "A 5,000-letter word": "".join(random.Random(0).choices(ascii_lowercase, k=5000)),
        "100k words with no full stop": "the cat sat on a mat " * 16_667,
        "20,000 misspellings": "teh recieve adn definately " * 5000,
        "Lone surrogates and NULs": "We \ud800recieve\0 it\udfff. " * 1000,
    }
    pairs = ("()", "[]", "{}", "<>", '""', "''", "“”", ("> ", ""))
    nested_texts = [opener * 10_000 + " Deep down. " + closer * 10_000 for opener, closer in pairs]
    inputs = {
        kind: [(embed_as_prose(name, sample), name) for name in FORMAT_NAMES]
        for kind, sample in prose.items()
    }
    inputs["10,000 nested quotes or brackets"] = [
        (source, name)
        for name in FORMAT_NAMES
        for nested_text in nested_texts
        for source in {nested_text, embed_as_prose(name, nested_text)}
    ]
    with create_limited_pool() as pool:
        for kind, sources in inputs.items():
            seconds, name = max(
                (pool.submit(measure_check, *source).result()[0], source[1]) for source in sources
            )
            yield f"{kind}, in the slowest of {len(FORMAT_NAMES)} formats", f"{seconds:.2g} s ({name})"


def benchmark_scaling(text: str) -> Rows:
    """Each copy of the prose has its own number in every sentence, or only the first would be scored."""
    prose = "\n\n".join(extract_paragraphs(text))
    copies = (prose.replace(" the ", f" the {copy} ").replace(". ", f" {copy}. ") for copy in count())
    words = (word for copy in copies for word in copy.split(" "))
    for size in (10_000, 100_000, 1_000_000):
        with create_limited_pool() as pool:
            seconds, memory = pool.submit(measure_check, " ".join(islice(words, size)), "markdown").result()
        yield f"{size:,} words of prose", f"{seconds:.3g} s, {memory:.0f} MiB"

    rng = random.Random(0)
    strings = ("".join(rng.choices(ascii_lowercase, k=rng.randint(4, 9))) for _ in range(20_000))
    with create_limited_pool() as pool:
        seconds, memory = pool.submit(measure_check, " of the ".join(strings), "plain").result()
    yield "20,000 different non-words", f"{seconds:.3g} s, {memory:.0f} MiB"


def format_resident_memory(client: LspClient) -> str:
    return f"{client.process.memory_info().rss / 2**20:.0f}"


def benchmark_typing_memory(text: str) -> Rows:
    """Types a line, deletes it, and types the next. The check completes after each word."""
    client, memory_samples, edit_count = LspClient(), [], 0
    uri = client.open(Path("/nowhere/typed.md"), "\n\n" + text[:20_000])
    for paragraph in extract_paragraphs(text):
        line = " ".join(paragraph.split()).encode("ascii", "ignore").decode()
        for column, character in enumerate(line):
            client.edit(uri, 0, column, character)
            if character == " ":
                client.wait_for_check(uri)
            if (edit_count := edit_count + 1) % 10_000 == 0:
                memory_samples.append(format_resident_memory(client))
        client.edit(uri, 0, 0, "", delete_count=len(line))
        if edit_count >= 50_000:
            break
    client.quit()
    yield "Server's memory after each 10,000 edits", f"{', '.join(memory_samples)} MiB"


def benchmark_file_memory(text: str) -> Rows:
    client, memory_samples, prose = LspClient(), [], extract_paragraphs(text)
    for number in range(1, 1001):
        uri = client.open(Path(f"/nowhere/{number}/read.md"), "\n\n".join(prose[number::1000]))
        client.wait_for_check(uri)
        client.close(uri)
        if number % 200 == 0:
            memory_samples.append(format_resident_memory(client))
    client.quit()
    yield "Server's memory after each 200 files opened and closed", f"{', '.join(memory_samples)} MiB"


def main() -> None:
    trials = {
        "hostile": benchmark_pathological_input,
        "growth": benchmark_scaling,
        "typing": benchmark_typing_memory,
        "files": benchmark_file_memory,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("markdown", type=Path, help="a directory with 100,000 words of Markdown")
    parser.add_argument("trials", nargs="*", help=f"of {', '.join(trials)} (default: all)")
    args = parser.parse_args()
    set_resource_limits()
    text = concatenate_markdown(args.markdown, 100_000)
    print("| Input | Result |\n|---|---|")
    for name in args.trials or trials:
        for label, result in trials[name](text):
            print(f"| {label} | {result} |", flush=True)


if __name__ == "__main__":
    main()
