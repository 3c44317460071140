"""The command-line options for network training, which the English recipe and the packs' recipe share."""

import argparse
import os
from pathlib import Path

from meant_langmodel.training.networks.plan import RunOptions


def _parse_positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive integer, got {text!r}")
    return int(text)


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("network training")
    length = group.add_mutually_exclusive_group()
    length.add_argument(
        "--minutes",
        type=_parse_positive_integer,
        default=120,
        help="the total training time, over all resumptions",
    )
    length.add_argument("--steps", type=_parse_positive_integer, help="train for this many steps instead")
    group.add_argument(
        "--processes", type=_parse_positive_integer, default=os.cpu_count() or 1, help="for preprocessing"
    )
    group.add_argument("--compile", action="store_true", help="use torch.compile, which is faster on a GPU")


def get_run_options(args: argparse.Namespace, work_directory: Path) -> RunOptions:
    return RunOptions(work_directory / "networks.pt", args.minutes, args.steps, args.processes, args.compile)
