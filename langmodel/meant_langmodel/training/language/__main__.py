"""Rebuilds a language pack's model and notice, as the table [tool.meant-pack] of its pyproject.toml says."""

import argparse
import csv
import json
import lzma
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from meant_langmodel.languages import get_language
from meant_langmodel.storage.model_store import create_store, open_store
from meant_langmodel.training.counts.corpus import Corpus, CorpusSource
from meant_langmodel.training.language.calibration import DEFAULT_ERROR_RATES, CalibrationData
from meant_langmodel.training.language.error_examples import read_error_examples
from meant_langmodel.training.language.network import PLANS, add_network, build_network_notice
from meant_langmodel.training.language.recipe import build_model, calibrate_model
from meant_langmodel.training.networks.arguments import add_run_arguments, get_run_options


def _read_lines(path: Path) -> Iterator[str]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        yield from (line.rstrip("\n") for line in file)


def _read_table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(_read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE))


def build_notice(header: str, data: Path) -> Iterator[str]:
    """Yield the lines of the notice: the pack's `header`, then the credits for the errors and the text."""
    yield f"{header}\nERRORS\n\nFixes from the history of these repositories, by their contributors.\n"
    yield from (
        f"{row['repo']}\n  Licence: {row['licence']}" for row in _read_table(data / "errors-sources.tsv")
    )
    yield "\nTEXT\n"
    for row in _read_table(data / "corpus" / "MANIFEST.tsv"):
        yield f"{row['file'].removesuffix('.txt.xz')}\n  Source: {row['source']}\n  Licence: {row['licence']}"
    yield ""


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m meant_langmodel.training.language", description=__doc__)
    parser.add_argument("pack", type=Path, help="the pack's directory")
    parser.add_argument(
        "data", type=Path, help="the directory that contains corpus/, errors.jsonl and errors-sources.tsv"
    )
    parser.add_argument(
        "words", type=Path, nargs="?", help="the word list; without it, the pack's model is only recalibrated"
    )
    parser.add_argument("--strings", type=Path, help="interface strings to calibrate on, one per line")
    parser.add_argument("--network", choices=PLANS, help="train a network by this plan; distil needs a GPU")
    parser.add_argument("--work", type=Path, default=Path("build"), help="for the network's checkpoint")
    add_run_arguments(parser)
    return parser.parse_args()


def main() -> None:
    args = _parse_arguments()
    project = tomllib.loads((args.pack / "pyproject.toml").read_text(encoding="utf-8"))
    [(code, package)] = project["project"]["entry-points"]["meant.languages"].items()
    language, settings = get_language(code), project["tool"]["meant-pack"]

    files = {
        path.name.removesuffix(".txt.xz"): path for path in sorted((args.data / "corpus").glob("*.txt.xz"))
    }
    weights = {
        name: next((weight for prefix, weight in settings["weights"].items() if name.startswith(prefix)), 1.0)
        for name in files
        if name not in (*settings["calibration"], *settings["held-out-text"])
    }
    texts = (CorpusSource(name, _read_lines(files[name]), weight) for name, weight in weights.items())
    fixes = map(json.loads, _read_lines(args.data / "errors.jsonl"))
    data = CalibrationData(
        read_error_examples(
            (fix for fix in fixes if fix["repo"] not in settings["held-out-errors"]), language
        ),
        [line for name in settings["calibration"] for line in _read_lines(files[name])],
        list(_read_lines(args.strings)) if args.strings else (),
        settings.get("error-rates", DEFAULT_ERROR_RATES),
        settings.get("interface-error-rates", DEFAULT_ERROR_RATES),
    )
    model_directory = args.pack / package / "data"
    with create_store(model_directory) as store, tempfile.TemporaryDirectory() as temporary_directory:
        if args.words:
            corpus = Corpus.gather(texts, language, Path(temporary_directory))
            build_model(corpus, list(_read_lines(args.words)), data, store)
        else:
            store.copy_from(existing := open_store(model_directory))
            store.manifest.update(language=code, passes=existing.manifest["passes"])
        if args.network:
            file_weights = {files[name]: weight for name, weight in weights.items()}
            add_network(
                PLANS[args.network],
                file_weights,
                data.examples,
                get_run_options(args, args.work / code),
                store,
            )
        if args.network or not args.words:
            calibrate_model(data, store)
        store.write_lines(
            "NOTICE", [*build_notice(settings["notice"], args.data), *build_network_notice(store)]
        )


if __name__ == "__main__":
    main()
