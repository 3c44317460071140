"""Reads compiled gettext catalogues, to calibrate a pack's interface register or to sample its warnings.

sudo apt install gettext
uv run benchmarks/translations.py strings DIRECTORY CODE > strings.txt
uv run --with ./langmodel/languages/de benchmarks/translations.py warnings DIRECTORY CODE

DIRECTORY has a subdirectory for each unpacked Debian package. docs/languages.md lists the packages.
"""

import argparse
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from meant import Meant
from meant.formats.i18n import gettext

MAX_STRINGS_PER_PACKAGE = 1500
SAMPLE_SIZE = 100


def read_catalogues(package: Path, code: str) -> Iterator[str]:
    """Yield each catalogue of `package` in the language `code`, as the text of a `.po` file."""
    patterns = (f"{code}/LC_MESSAGES/*.mo", f"*{code}_{code.upper()}.mo")
    for path in sorted(path for pattern in patterns for path in package.rglob(pattern)):
        catalogue = subprocess.run(["msgunfmt", path], capture_output=True, check=True).stdout
        command = ["msgconv", "--to-code=UTF-8"]
        yield subprocess.run(command, input=catalogue, capture_output=True, check=True).stdout.decode()


def print_strings(packages: list[Path], code: str) -> None:
    """Print a sample of each package's distinct strings, without markup, one per line."""
    for package in packages:
        paragraphs = (
            item for text in read_catalogues(package, code) for item in gettext.parse(text).paragraphs
        )
        strings = list(dict.fromkeys(" ".join(paragraph.text.split()) for paragraph in paragraphs))
        print(*random.Random(0).sample(strings, min(len(strings), MAX_STRINGS_PER_PACKAGE)), sep="\n")


def print_warnings(packages: list[Path], code: str) -> None:
    """Print the number of default warnings, and a random sample of them to label."""
    checker, warnings, message_count = Meant(), [], 0
    for text in (text for package in packages for text in read_catalogues(package, code)):
        message_count += text.count("\nmsgid ")
        for finding in checker.check(text, "gettext"):
            before, after = text[: finding.start][-50:], text[finding.end :][:30]
            fix = finding.suggestions[0].text if finding.suggestions else ""
            context = f"{before.rpartition('msgstr ')[2]}[{finding.word}>{fix}]{after.partition('msgid ')[0]}"
            warnings.append(f"{finding.probability:.0%} {' '.join(context.split())}")
    print(f"{len(warnings)} warnings in {message_count} messages")
    print(*random.Random(0).sample(warnings, min(len(warnings), SAMPLE_SIZE)), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=("strings", "warnings"))
    parser.add_argument("directory", type=Path)
    parser.add_argument("code")
    args = parser.parse_args()
    packages = sorted(path for path in args.directory.iterdir() if path.is_dir())
    (print_strings if args.action == "strings" else print_warnings)(packages, args.code)


if __name__ == "__main__":
    main()
