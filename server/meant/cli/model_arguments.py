"""Argument parsers for `meant explain` and `meant model`."""

import argparse
from pathlib import Path
from typing import Any

from meant.cli.arguments import create_lazy_command, parse_language, parse_positive_int

_TRAIN_EXAMPLES = """\
examples:
  meant model train --extend docs/ -o our-model       add a team's jargon to English
  meant model train it/ --language it --words italian --errors fixes.jsonl -o italiano
  meant model train --extend clean.txt --errors ocr.tsv -o scans"""


def _add_train_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=create_lazy_command("train", "run"), usage_error=parser.error)
    add = parser.add_argument
    add(
        "corpus",
        nargs="+",
        type=Path,
        metavar="CORPUS",
        help="files or directories; .gz, .bz2 and .xz are read too",
    )
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the output directory")
    add("--order", type=int, choices=range(1, 6), help="the longest n-gram (default: 3)")
    add("--smoothing", choices=("kneser-ney", "none"), default="kneser-ney", help="(default: kneser-ney)")
    add(
        "--min-count",
        type=parse_positive_int,
        default=1,
        metavar="N",
        help="drop rarer words and n-grams (default: 1)",
    )
    add(
        "--words",
        type=Path,
        metavar="LIST",
        help="the right words, one a line (default: those of the corpus)",
    )
    add(
        "--errors",
        type=Path,
        metavar="FILE",
        help="lines of typed<TAB>meant[<TAB>count], to train the channel; "
        "or a .jsonl file of errors in their lines, to fit the weights too",
    )
    add("--language", metavar="CODE", help="the corpus's language, whose rules the model then uses")
    add("--extend", action="store_true", help="mix the corpus into the English model, and keep its networks")


def add_model_commands(commands: Any) -> None:
    def add_query_command(parent: Any, name: str, module: str, function: str, summary: str) -> Any:
        parser = parent.add_parser(name, help=summary, description=summary.capitalize() + ".")
        add_exclusive = parser.add_mutually_exclusive_group().add_argument
        add_exclusive("--model", type=Path, metavar="DIR", help="use the model in this directory")
        add_exclusive("--language", type=parse_language, metavar="CODE", help="use this language's model")
        parser.set_defaults(run=create_lazy_command(module, function))
        return parser.add_argument

    add = add_query_command(
        commands, "explain", "explain", "run", "show the candidates for each doubtful word"
    )
    add("text", nargs="+", metavar="TEXT", help="a sentence, or one word to see it with no context")
    add("--fast", action="store_true", help="skip the neural passes")

    model = commands.add_parser("model", help="train a model, or ask one about language")
    subcommands = model.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _add_train_arguments(
        subcommands.add_parser(
            "train",
            help="train a model on your own text",
            epilog=_TRAIN_EXAMPLES,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    )
    add = add_query_command(
        subcommands, "predict", "model", "print_predictions", "print the likeliest next words"
    )
    add("context", metavar="CONTEXT", help="the sentence so far")
    add("--prefix", default="", help="only words that begin with these letters")
    add("-n", "--number", type=parse_positive_int, default=10, help="how many words (default: 10)")
    add = add_query_command(
        subcommands, "score", "model", "print_scores", "print probabilities, cross-entropy and perplexity"
    )
    add("text", nargs="*", metavar="TEXT", help="(default: standard input)")
    add("--file", type=Path, metavar="PATH", help="score the lines of this file")
    add = add_query_command(
        subcommands, "generate", "model", "print_generated_sentences", "draw sentences from the model"
    )
    add("--seed", type=int, metavar="N", help="the same seed gives the same sentences")
    add("-n", "--number", type=parse_positive_int, default=5, help="how many sentences (default: 5)")
    add_query_command(subcommands, "info", "model", "print_model_info", "describe a model")
