"""Argument types and lazy dispatch shared by the subcommand parsers."""

import argparse
import re
from collections.abc import Callable
from importlib import import_module

from meant.project.config.settings import LANGUAGE_TAG_PATTERN, parse_settings


def parse_positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("expected a positive integer")
    return int(text)


def parse_language(text: str) -> str:
    if not re.fullmatch(LANGUAGE_TAG_PATTERN, text):
        raise argparse.ArgumentTypeError(f'expected a language code such as "de", or "auto", not {text!r}')
    return text


def parse_confidence(text: str) -> tuple[str, float]:
    """Parse `P` or `CODE=P` into a key and a value of the `confidence` table."""
    code, _, number = text.rpartition("=")
    try:
        key, probability = code or "default", float(number)
    except ValueError:
        raise argparse.ArgumentTypeError("expected a probability such as 0.9, or CODE=0.9") from None
    if errors := parse_settings({"confidence": {key: probability}}, None, "").errors:
        raise argparse.ArgumentTypeError(errors[0].partition(": ")[2])
    return key, probability


def create_lazy_command(module: str, function: str) -> Callable[[argparse.Namespace], int]:
    """Return a command handler that imports `module` only when it is called."""
    return lambda args: int(getattr(import_module(f"meant.cli.commands.{module}"), function)(args))
