"""`meant model predict`, `score`, `generate` and `info`."""

import argparse
import sys
from itertools import islice
from pathlib import Path

from meant.checker import Checker, Options, parse_language_code
from meant.cli.terminal import print_diagnostic, sanitize_text
from meant.formats import plain
from meant.project.fs.text_file import read_stream, read_text_file
from meant.project.workspace import Workspace
from meant_langmodel import Model, compute_cross_entropy, describe_model, load_model


def select_model(args: argparse.Namespace, text: str = "") -> Model:
    """Return the model that `meant check` would use for `text` in the working directory. Raises ModelError."""
    if args.model:
        return load_model(args.model)
    settings = Workspace(Path.cwd()).get_project(None).settings
    language = parse_language_code(args.language or settings.language or "auto")
    model = load_model(settings.model, None if language == "auto" else language)
    if language != "auto" or not text.strip():
        return model
    checker = Checker(plain.parse)  # Detects the language of `text`.
    checker.update(text.strip(), model, Options())
    return checker.get_model_at(0) or model


def print_predictions(args: argparse.Namespace) -> int:
    for word, probability in select_model(args).predictor.predict(
        args.context, prefix=args.prefix, limit=args.number
    ):
        print(f"{sanitize_text(word)}\t{probability:.6g}")
    return 0


def print_scores(args: argparse.Namespace) -> int:
    predictor = select_model(args).predictor
    if args.file:
        text = read_text_file(args.file).text
    else:
        text = "\n".join(args.text) if args.text not in ([], ["-"]) else read_stream(sys.stdin.buffer).text
    if not (scores := list(predictor.score(text))):
        print_diagnostic("error", "there is no text to score")
        return 2
    for sentence_score in scores:
        print(f"{sanitize_text(sentence_score.sentence)}\t{sentence_score.probability:.6g}")
    bits = compute_cross_entropy(scores)
    print(f"cross-entropy\t{bits:.4f} bits a token\nperplexity\t{2**bits:.4f}")
    return 0


def print_generated_sentences(args: argparse.Namespace) -> int:
    for sentence in islice(select_model(args).predictor.generate(args.seed), args.number):
        print(sanitize_text(sentence))
    return 0


def print_model_info(args: argparse.Namespace) -> int:
    for name, value in describe_model(select_model(args)).items():
        print(sanitize_text(f"{name:12}{value}"))
    return 0
