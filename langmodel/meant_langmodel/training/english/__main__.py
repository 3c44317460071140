"""Rebuilds the English model from its sources. Each stage is cached in the work directory, so a run can resume."""

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from meant_langmodel import packs
from meant_langmodel.languages.en import LANGUAGE
from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.loading import load_components
from meant_langmodel.source.ngram import NGrams
from meant_langmodel.storage.model_store import ModelStore, create_store, open_store
from meant_langmodel.training.calibration.calibrate import calibrate
from meant_langmodel.training.counts.corpus import Corpus, filter_words, split
from meant_langmodel.training.counts.letters import fit_letters
from meant_langmodel.training.counts.ngrams import fit_ngrams
from meant_langmodel.training.english import sources
from meant_langmodel.training.english.calibration import (
    OFFSETS,
    THRESHOLDS,
    TUNING,
    load_calibration_documents,
)
from meant_langmodel.training.english.network_data import load_network_sources
from meant_langmodel.training.english.network_plans import LARGE, PLANS, SMALL
from meant_langmodel.training.english.notice import build_notice
from meant_langmodel.training.english.spelling import build_channel
from meant_langmodel.training.english.words import (
    build_english_lexicon,
    build_rare_word_index,
    find_spelling_variants,
)
from meant_langmodel.training.networks.arguments import add_run_arguments, get_run_options
from meant_langmodel.training.networks.stage import train_networks

_PASSES = [["ngram", "ngram"], [SMALL, "network"], [LARGE, "rereading"]]
_COUNT_STAGE_FILES = ("lexicon", "ngrams", "letters", "about")
"""The files of the stage "counts"."""
_MIN_COUNTS = (1.1, 2.3)
"""The minimum weighted count of a bigram and of a trigram."""
_MIN_GAIN = (4.0, 10.0)
"""The minimum gain of each in corpus log probability. This prunes a third of them, for 2% more perplexity."""


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m meant_langmodel.training.english", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the directory that contains corpus/ and errors/")
    add(
        "--scowl",
        dest="share_directory",
        type=Path,
        default=Path("/usr/share"),
        help="holds dict/scowl and licences",
    )
    add("--cspell", type=Path, required=True, help="node_modules/@cspell, for its word lists")
    add("--work", type=Path, default=Path("build"), help="delete a stage here to have it redone")
    add(
        "--recount",
        action="store_true",
        help="build the lexicon and n-grams anew, and not keep the shipped ones",
    )
    add("-o", "--output", type=Path, default=packs.ENGLISH_MODEL_PATH)
    add("--plan", choices=PLANS, default="continue", help="how to train the networks; distil needs a GPU")
    add_run_arguments(parser)
    return parser.parse_args()


def _run_stage(path: Path, build: Callable[[ModelStore], None]) -> ModelStore:
    if not path.exists():
        with create_store(path) as store:
            build(store)
    return open_store(path)


def _open_bundled_files(*prefixes: str) -> ModelStore:
    """Return a store of the English model's files that start with one of `prefixes`."""
    bundled = ModelStore(packs.ENGLISH_MODEL_PATH)
    bundled.inherit_files(open_store(packs.ENGLISH_MODEL_PATH), prefixes)
    return bundled


def _write_counts(args: argparse.Namespace, store: ModelStore) -> None:
    """Writes the lexicon, the n-gram and the letter model."""
    if not args.recount:
        store.copy_from(_open_bundled_files(*_COUNT_STAGE_FILES))
        store.manifest["language"] = LANGUAGE.code
        return
    corpus = Corpus.gather(sources.load_training_text(args.data / "corpus"), LANGUAGE, args.work / "corpus")
    lexicon = build_english_lexicon(
        corpus,
        args.share_directory / "dict/scowl",
        args.cspell,
        sources.load_known_typos(args.data / "errors"),
    )
    lexicon.save(store)
    words = filter_words(corpus.count_keys())
    fit_letters(words).save(store)
    ngrams = fit_ngrams(
        corpus.load_streams(lexicon), len(lexicon), 3, min_counts=_MIN_COUNTS, min_gain=_MIN_GAIN
    )
    ngrams.quantise().save(store, "ngrams")
    store.write_json("about", {"words": sum(words.values()), "smoothing": "kneser-ney"})


def _write_channel(args: argparse.Namespace, counts: ModelStore, store: ModelStore) -> None:
    """Writes the channel, the candidates' tables and the rare words."""
    scowl, lexicon = args.share_directory / "dict/scowl", Lexicon.load(counts)
    repositories = (
        source
        for source in sources.load_training_text(args.data / "corpus")
        if source.name in sources.CORPUS_BY_REPOSITORY.values()
    )
    sentences = (
        sentence for source in repositories for sentence in split(source.paragraphs, LANGUAGE.tokenizer)
    )
    text = filter_words(
        Counter(key for sentence in sentences for key in LANGUAGE.tokenizer.get_keys(sentence))
    )
    ngrams, variants = NGrams.load(counts, "ngrams"), find_spelling_variants(lexicon, scowl)
    build_channel(lexicon, ngrams, variants, text, args.data / "errors", store)
    build_rare_word_index(lexicon, scowl).save(store, "rare")


def _write_networks(args: argparse.Namespace, counted: ModelStore, store: ModelStore) -> None:
    """Writes the networks that the plan trains, and copies any other from the bundled model."""
    plan = PLANS[args.plan]
    store.copy_from(_open_bundled_files(*{SMALL, LARGE} - {network.name for network in plan.networks}))
    components, options = load_components(counted, TUNING), get_run_options(args, args.work)
    train_networks(plan, components, load_network_sources(args.data), options, store)


def main() -> None:
    args = _parse_arguments()
    counts = _run_stage(args.work / "counts", lambda store: _write_counts(args, store))
    channel = _run_stage(args.work / "channel", lambda store: _write_channel(args, counts, store))
    counted = replace(counts, files=counts.files | channel.files)
    networks = _run_stage(args.work / "networks", lambda store: _write_networks(args, counted, store))
    with create_store(args.output) as store:
        for stage in (counted, networks):
            store.copy_from(stage)
        store.manifest.update(language=LANGUAGE.code, passes=_PASSES)
        components = load_components(store, TUNING)
        documents = load_calibration_documents(
            args.data / "corpus", args.data / "errors", components.candidates
        )
        calibrate(components, documents, THRESHOLDS, OFFSETS).save(store)
        network_metadata = {name: store.read_json(name) for name in (SMALL, LARGE)}
        store.write_lines(
            "NOTICE", build_notice(args.data, args.share_directory, args.cspell, network_metadata)
        )


if __name__ == "__main__":
    main()
