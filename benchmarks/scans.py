"""Trains a channel on a scanner's confusions, and compares it with the typing channel on scanned text.

    uv run benchmarks/scans.py CLEAN_TEXT

The scanner is simulated. The first half of the text's paragraphs trains the channel, and the second half tests it.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from meant import Meant

CONFUSIONS = {"m": "rn", "D": "O", "d": "cl", "h": "b", "e": "c", "w": "vv", "rn": "m", "li": "h"}
ERROR_RATE = 0.04
WORD = re.compile(r"[A-Za-z]+")


def simulate_ocr(text: str, rng: random.Random) -> str:
    def corrupt_letters(letters: re.Match) -> str:
        return CONFUSIONS[letters[0]] if rng.random() < ERROR_RATE else letters[0]

    return re.sub("|".join(CONFUSIONS), corrupt_letters, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="plain English text, with blank lines between paragraphs")
    extract_paragraphs = [
        " ".join(paragraph.split()) for paragraph in parser.parse_args().text.read_text("utf-8").split("\n\n")
    ]
    half, rng = len(extract_paragraphs) // 2, random.Random(0)
    training_text, test_text = "\n".join(extract_paragraphs[:half]), "\n\n".join(extract_paragraphs[half:])
    ocr_text = simulate_ocr(test_text, rng)
    words = list(zip(WORD.finditer(ocr_text), WORD.findall(test_text), strict=True))
    corrections = {recognized.span(): expected for recognized, expected in words if recognized[0] != expected}
    print(
        f"{len(corrections)} of {len(words):,} words were misread.\n\n| Channel | Fixed | False alarms |\n|---|---|---|"
    )

    with tempfile.TemporaryDirectory() as temp_directory:
        pairs = zip(WORD.findall(simulate_ocr(training_text, rng)), WORD.findall(training_text), strict=True)
        Path(temp_directory, "clean.txt").write_text(training_text, "utf-8")
        Path(temp_directory, "ocr.tsv").write_text(
            "".join(f"{recognized}\t{expected}\n" for recognized, expected in pairs), "utf-8"
        )
        for name, errors in (("Typing", ()), ("Scanner", ("--errors", "ocr.tsv"))):
            train_command = (
                sys.executable,
                "-m",
                "meant",
                "model",
                "train",
                "--extend",
                "clean.txt",
                *errors,
                "-o",
                name,
            )
            subprocess.run(train_command, cwd=temp_directory, check=True, stdout=subprocess.DEVNULL)
            findings = Meant(Path(temp_directory, name)).check(ocr_text)
            fixed_count = sum(
                corrections.get((finding.start, finding.end)) == finding.suggestions[0].text
                for finding in findings
            )
            false_positive_count = sum(
                not any(start < finding.end and finding.start < end for start, end in corrections)
                for finding in findings
            )
            print(f"| {name} | {fixed_count / len(corrections):.0%} | {false_positive_count} |")


if __name__ == "__main__":
    main()
