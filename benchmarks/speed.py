"""Times Meant beside cspell and Harper on the same Markdown, and prints the first table of docs/speed.md.

uv run --group bench benchmarks/speed.py MARKDOWN_DIRECTORY

trees.py times the cache and many small files.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from lsp_client import MEANT_COMMAND, LspClient, measure_milliseconds
from peers import BENCHMARK_DIRECTORY, install_cspell
from texts import INSERTION_MARKER, concatenate_markdown

EDIT_COUNT = 40
CSPELL_COMMAND = (
    "node",
    BENCHMARK_DIRECTORY / "node_modules" / "cspell" / "bin.mjs",
    "--no-progress",
    "--no-summary",
    "--no-config-search",
)


def measure_edit_latency(client: LspClient, path: Path, line_prefix: str = "") -> list[float]:
    """Return the latency in milliseconds from each edit that completes a real-word error to its diagnostic."""
    lines = path.read_text("utf-8").split("\n")
    uri, rng, times = client.open(path), random.Random(0), []
    client.wait_for_check(uri)

    def type_and_wait(line: int, sentence: str) -> None:
        client.edit(uri, line, len(line_prefix) + 4, sentence[4:] + " ")
        client.wait_for_diagnostic(uri, line)

    for number in range(EDIT_COUNT):
        line = rng.choice(
            [index for index, text in enumerate(lines) if text == line_prefix + INSERTION_MARKER]
        )
        lines[line:line] = ["", ""]
        client.edit(uri, line, 0, f"{line_prefix}Step\n\n")
        client.wait_for_check(uri)
        time.sleep(0.2)
        # The number makes each sentence a cache miss, without changing the model's work.
        times.append(
            measure_milliseconds(type_and_wait, line, f"Step {number} of the run is much faster then the")
        )
    return times


def format_percentiles(times: list[float]) -> str:
    return f"{median(times):.3g} ms (95th percentile {quantiles(times, n=20, method='inclusive')[-1]:.3g})"


def measure_first_diagnostic(path: Path) -> float:
    start_time = time.perf_counter()
    client = LspClient()
    client.wait_for_diagnostic(client.open(path), 0)
    seconds = time.perf_counter() - start_time
    client.quit()
    return seconds


def measure_command(*command: str | Path, cwd: Path, run_count: int = 5) -> float:
    def run_command() -> None:
        run = subprocess.run(command, cwd=cwd, capture_output=True)
        if not run.stdout:
            sys.exit(f"{command} found nothing: {run.stderr.decode()}")

    return median(measure_milliseconds(run_command) for _ in range(run_count)) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("markdown", type=Path, help="a directory with 100,000 words of Markdown")
    markdown_directory = parser.parse_args().markdown
    install_cspell()

    def print_row(
        label: str, meant_time: float, peer: str, peer_time: float, unit: str = "s", formatted_time: str = ""
    ) -> None:
        formatted_time = formatted_time or f"{meant_time:.3g} {unit}"
        print(
            f"| {label} | {formatted_time} | {peer} {peer_time:.3g} {unit} | {peer_time / meant_time:.1f} |",
            flush=True,
        )

    print("| Work | Meant | Peer | Times as fast |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temp_directory:
        directory = Path(temp_directory)
        small, short, long = (directory / f"{name}.md" for name in ("small", "short", "long"))
        small.write_text("We did not recieve it.\n")
        for path, kilowords in ((short, 10), (long, 100)):
            path.write_text(concatenate_markdown(markdown_directory, 1000 * kilowords), "utf-8")
            client = LspClient()
            times, memory = measure_edit_latency(client, path), client.quit()
            recheck = subprocess.check_output(
                ("node", BENCHMARK_DIRECTORY / "cspell.mjs", "recheck", path, "10"), text=True
            )
            peer_time = median(map(float, recheck.split()))
            print_row(
                f"Edit to diagnostics, {kilowords}k words",
                median(times),
                "cspell",
                peer_time,
                "ms",
                format_percentiles(times),
            )

        start = median(measure_first_diagnostic(small) for _ in range(5))
        print_row(
            "Server start to first diagnostic",
            start,
            "cspell",
            measure_command(*CSPELL_COMMAND, small.name, cwd=directory),
        )
        harper = measure_command(
            sys.executable, BENCHMARK_DIRECTORY / "peers.py", long, cwd=directory, run_count=1
        )
        check = (*MEANT_COMMAND, "check", "--no-cache", long)
        print_row(
            "`meant check`, 100k words", measure_command(*check, cwd=directory, run_count=1), "Harper", harper
        )
        fast = measure_command(*check, "--fast", cwd=directory)
        print_row(
            "`meant check --fast`, 100k words",
            fast,
            "cspell",
            measure_command(*CSPELL_COMMAND, long.name, cwd=directory),
        )
    print(f"| Server's peak resident memory, 100k words | {memory:.0f} MiB | | |")


if __name__ == "__main__":
    main()
