"""Times editing in several formats, LSP requests, adding a word, the library and training.

uv run benchmarks/features.py MARKDOWN_DIRECTORY [FEATURE...]
"""

import argparse
import re
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from lsp_client import MEANT_COMMAND, LspClient, make_position, measure_milliseconds
from speed import format_percentiles, measure_command, measure_edit_latency
from texts import INSERTION_MARKER, concatenate_markdown, convert_to_latex, extract_paragraphs

Rows = Iterator[tuple[str, str]]
TYPO = "We did not recieve the letter from the \n\n"


def write_file(path: Path, text: str) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def benchmark_editing(text: str, directory: Path) -> Rows:
    modules = (
        Path(sysconfig.get_path("stdlib"), f"{name}.py") for name in ("argparse", "typing", "_pydecimal")
    )
    lines = "".join(module.read_text("utf-8") for module in modules).split("\n")
    end = next(index for index in range(10_000, len(lines)) if lines[index].startswith("    def "))
    source = re.sub(r"(?<=\n\n\n)(?=def |class )", f"# {INSERTION_MARKER}\n\n", "\n".join(lines[:end]))
    latex = convert_to_latex(text)
    for label, path, line_prefix in (
        ("10,000 lines of Python", write_file(directory / "long.py", source), "# "),
        ("the same with a syntax error", write_file(directory / "broken.py", f"{source}\n)"), "# "),
        (f"{len(latex.split()) // 1000}k words of LaTeX", write_file(directory / "long.tex", latex), ""),
        (
            "1,000 findings on show",
            write_file(directory / "typos.md", f"{INSERTION_MARKER}\n\n" + TYPO * 950),
            "",
        ),
    ):
        client = LspClient()
        yield (
            f"Edit to diagnostics, {label}",
            format_percentiles(measure_edit_latency(client, path, line_prefix)),
        )
        client.quit()


def benchmark_requests(text: str, directory: Path) -> Rows:
    client = LspClient(completion=True)
    small_uri = client.open(directory / "small.md", TYPO)
    client.wait_for_check(small_uri)

    def build_requests(uri: str) -> dict[str, partial]:
        document = {"textDocument": {"uri": uri}}
        return {
            "Code actions": partial(client.request_code_actions, uri, 0, 13),
            "Hover": partial(client.request, "textDocument/hover", **document, position=make_position(0, 13)),
            "Completion": partial(
                client.request, "textDocument/completion", **document, position=make_position(0, 39)
            ),
        }

    long_uri = client.open(directory / "long.md", TYPO + text + "This is definately the end.")
    times_during_check: dict[str, list[float]] = {name: [] for name in build_requests(long_uri)}
    for name, send_request in cycle([*build_requests(small_uri).items(), *build_requests(long_uri).items()]):
        if (TYPO + text).count("\n") in client.flagged_lines.get(long_uri, ()):
            break
        times_during_check[name].append(measure_milliseconds(send_request))
        time.sleep(0.02)
    for name, send_request in build_requests(long_uri).items():
        assert send_request()
        yield (
            f"{name}, 100k words",
            format_percentiles([measure_milliseconds(send_request) for _ in range(40)]),
        )
        yield (
            "The same while that file is first checked",
            f"{format_percentiles(times_during_check[name])}, at worst {max(times_during_check[name]):.0f}",
        )
    cpu_seconds_before = sum(client.process.cpu_times()[:2])
    time.sleep(5)
    yield "CPU used in 5 idle seconds", f"{sum(client.process.cpu_times()[:2]) - cpu_seconds_before:.2f} s"
    client.quit()


def benchmark_adding_a_word(text: str, directory: Path) -> Rows:
    prose, client = extract_paragraphs(text), LspClient()
    uris = [
        client.open(directory / f"{index}.md", TYPO + "\n\n".join(prose[index::50])) for index in range(50)
    ]
    for uri in uris:
        client.wait_for_check(uri)

    def add_word() -> None:
        client.request(
            "workspace/executeCommand",
            command="meant.addWord",
            arguments=[{"uri": uris[0], "word": "recieve"}],
        )
        while any(0 in client.flagged_lines[uri] for uri in uris):
            client.receive()

    yield "Adding a word, until 50 open files are clear of it", f"{measure_milliseconds(add_word):.0f} ms"
    client.quit()


def benchmark_library(text: str, directory: Path) -> Rows:
    from meant import Meant

    meant, short_paragraphs = (
        Meant(),
        [paragraph for paragraph in extract_paragraphs(text) if 10 <= len(paragraph.split()) <= 30],
    )
    meant.check(TYPO)
    yield (
        "The library's `check`, 10 to 30 words",
        format_percentiles(
            [measure_milliseconds(meant.check, paragraph) for paragraph in short_paragraphs[:300]]
        ),
    )


def benchmark_training(text: str, directory: Path) -> Rows:
    corpus = write_file(directory / "corpus.md", text)
    for flags in (("model", "train"), ("model", "train", "--extend")):
        duration = measure_command(*MEANT_COMMAND, *flags, corpus, "-o", "model", cwd=directory, run_count=1)
        yield f"`meant {' '.join(flags)}`, 100k words", f"{duration:.3g} s"


def main() -> None:
    features = {
        "editing": benchmark_editing,
        "requests": benchmark_requests,
        "words": benchmark_adding_a_word,
        "library": benchmark_library,
        "training": benchmark_training,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("markdown", type=Path, help="a directory with 100,000 words of Markdown")
    parser.add_argument("features", nargs="*", help=f"of {', '.join(features)} (default: all)")
    args = parser.parse_args()
    text = concatenate_markdown(args.markdown, 100_000)
    print("| Work | Time |\n|---|---|")
    for name in args.features or features:
        with tempfile.TemporaryDirectory() as temp_directory:
            for label, duration in features[name](text, Path(temp_directory)):
                print(f"| {label} | {duration} |", flush=True)


if __name__ == "__main__":
    main()
