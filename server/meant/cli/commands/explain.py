"""`meant explain`: print the scores and probabilities behind a finding."""

import argparse
from collections.abc import Sequence

from meant.cli.commands.model import select_model
from meant.cli.terminal import sanitize_text
from meant_langmodel import explain_text, explain_word, is_word


def _print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        aligners = (str.ljust, str.ljust, *[str.rjust] * len(row))
        print(
            sanitize_text(
                "  " + "  ".join(map(lambda align, cell, width: align(cell, width), aligners, row, widths))
            )
        )


def run(args: argparse.Namespace) -> int:
    text = " ".join(args.text)
    model = select_model(args, text)
    tokens = model.tokenizer.get_keys(text)
    if len(tokens) == 1 and is_word(tokens[0]):
        rows = explain_word(model, tokens[0])
        print(sanitize_text(text.strip()) + ("" if rows else ": no candidates"))
        if rows:
            _print_table(
                ("candidate", "edit", "P(typed | word)", "P(word)", "posterior"),
                [
                    (
                        r.candidate,
                        r.edit,
                        f"{r.channel_probability:.1e}",
                        f"{r.scores[0]:.1e}",
                        f"{r.posterior:.2%}",
                    )
                    for r in rows
                ],
            )
        return 0

    explanations = list(explain_text(model, text, fast=bool(args.fast)))
    passes = [name.replace("ngram", "n-gram") for name in model.pass_names]
    for index, (typed, rows, as_typed) in enumerate(explanations):
        print("\n" * bool(index) + sanitize_text(typed))
        cells = [
            (
                row.candidate,
                row.edit,
                f"{row.channel_probability:.1e}",
                *(f"{score:+.1f}" for score in row.scores),
                *[""] * (len(passes) - len(row.scores)),
                f"{row.posterior:.2%}",
            )
            for row in rows
        ]
        _print_table(
            ("candidate", "edit", "P(typed | word)", *passes, "posterior"),
            [*cells, (typed, "as typed", "", *[""] * len(passes), f"{as_typed:.2%}")],
        )
    if not explanations:
        print("No word is in doubt.")
    return 0
