"""Command-line entry point. Each subcommand imports its dependencies lazily."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from meant.cli.arguments import create_lazy_command, parse_confidence, parse_language, parse_positive_int
from meant.cli.model_arguments import add_model_commands
from meant.cli.terminal import print_diagnostic
from meant.pipeline.errors import format_error
from meant_langmodel import Dialect, Sensitivity

_EXAMPLES = """\
examples:
  meant check                     check the current directory, recursively
  meant check --fix README.md     fix the nearly certain misspellings
  meant words                     list the unknown words by count
  meant explain "Three is a boy"  show the figures behind a finding
  meant lsp                       serve an editor"""

_CHECK_EXAMPLES = """\
examples:
  meant check README.md docs/         check a file and a directory
  meant check --diff                  show what --fix would change
  meant check --fix --interactive     fix what is nearly certain, ask about the rest
  meant check --since origin/main     only what this branch has added or changed
  meant check --format github         annotate a pull request
  meant check --write-baseline        from now on, fail only on new findings
  git log -1 --format=%B | meant check --stdin-format commit -

exit status: 0 if clean, 1 with findings, 2 on an error"""


def _run_language_server(args: argparse.Namespace) -> int:
    from meant.lsp.server import serve

    return serve()


def _print_languages() -> int:
    from meant_langmodel import get_installed_models

    print(*sorted(get_installed_models()))
    return 0


def _print_version(args: argparse.Namespace) -> int:
    from importlib.metadata import version

    print("meant", version("meant"))
    return 0


def _add_check_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=create_lazy_command("check", "run"), usage_error=parser.error)
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, directories, patterns, or - for standard input (default: .)",
    )

    add = parser.add_argument_group("what is reported").add_argument
    add("--strict", action="store_true", help="also report hints, such as unknown words")
    add("--since", metavar="REF", help="only in lines added or changed since the merge base with a git ref")
    add("--language", type=parse_language, metavar="CODE", help="check all text in this language, such as de")
    add("--dialect", choices=get_args(Dialect), help="enforce one dialect's spellings")
    add("--sensitivity", choices=get_args(Sensitivity), help="higher finds more, with more false positives")
    add(
        "--confidence",
        type=parse_confidence,
        action="append",
        metavar="[CODE=]P",
        help="the minimum probability to report, such as 0.9 or wrong-word=0.9 (repeatable)",
    )
    add("--fast", action="store_true", default=None, help="skip the neural passes: finds fewer wrong words")
    add("--model", metavar="DIR", help="use the model in this directory")
    add("--format", choices=("text", "json", "github", "sarif"), default="text", help="(default: text)")
    add("-v", "--verbose", action="store_true", help="list the files and text that were skipped")

    add = parser.add_argument_group("fixing").add_argument
    add("--fix", action="store_true", help="fix nearly certain misspellings in running prose")
    add("--diff", action="store_true", help="print what --fix would change, and change nothing")
    add("-i", "--interactive", action="store_true", help="ask about each finding")

    add = parser.add_argument_group("baseline").add_argument
    add("--write-baseline", action="store_true", help="record today's findings, so that only new ones fail")
    add("--baseline", type=Path, metavar="FILE", help="(default: the nearest .meant-baseline)")
    add("--no-baseline", action="store_true", help="report recorded findings too")

    add = parser.add_argument_group("input").add_argument
    add("--stdin-format", metavar="NAME", help="the format of standard input, such as markdown or python")
    add("--stdin-filename", type=Path, metavar="PATH", help="treat standard input as the file of this name")
    add("--exclude", action="append", metavar="PATTERN", help="skip what this .gitignore pattern matches")
    add(
        "--force-exclude",
        action="store_true",
        help="skip named files that are excluded or of no known format",
    )

    add = parser.add_argument_group("speed").add_argument
    add("--no-cache", action="store_true", help="neither use nor store earlier results")
    add(
        "-j",
        "--jobs",
        type=parse_positive_int,
        metavar="N",
        help="use at most this many processes (default: all cores)",
    )


def _add_words_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=create_lazy_command("words", "run"), usage_error=parser.error)
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files, directories or patterns (default: .)")
    add("--add", action="store_true", help="add them to .meant-words.txt, except likely misspellings")
    add(
        "--min-count",
        type=parse_positive_int,
        default=1,
        metavar="N",
        help="leave out words that occur less often",
    )
    add("--fast", action="store_true", help="skip the neural passes")


def _build_parser() -> argparse.ArgumentParser:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="meant",
        description="A spell checker that reads context.",
        epilog=_EXAMPLES,
        formatter_class=formatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    parser.add_argument("--languages", action="store_true", help="print the installed languages and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    check = commands.add_parser(
        "check",
        help="check files and directories",
        usage="meant check [options] [PATH ...]",
        description="Find misspellings, and real words that are not the ones meant.",
        epilog=_CHECK_EXAMPLES,
        formatter_class=formatter,
    )
    _add_check_arguments(check)
    words = commands.add_parser(
        "words",
        help="list the unknown words, or add them to the word list",
        description="List the unknown words by count, with an example of each.",
    )
    _add_words_arguments(words)
    lsp = commands.add_parser("lsp", help="run the language server on standard input and output")
    lsp.add_argument("--stdio", action="store_true", help="accepted because some editors always pass it")
    lsp.set_defaults(run=_run_language_server)
    add_model_commands(commands)
    return parser


def _escape_filename(argument: str) -> str:
    """Prefix `./` to the name of an existing file that argparse would take for an option.

    pre-commit and xargs pass filenames without a `--` before them.
    """
    if not (argument.startswith("-") and os.path.lexists(argument)):
        return argument
    parser = argparse.ArgumentParser()
    _add_check_arguments(parser)
    is_option = argument in ("-", "--") or argument in parser._option_string_actions
    return argument if is_option else os.path.join(os.curdir, argument)  # noqa: PTH118, since Path drops `./`


def _dispatch_command(argv: Sequence[str] | None) -> int:
    parser = _build_parser()
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments[:1] == ["check"]:
        arguments = list(map(_escape_filename, arguments))
    args, unparsed = parser.parse_known_args(arguments)
    # argparse accepts only one contiguous run of positionals, but `a.md --fix b.md` must work too.
    if "paths" in args and not any(argument.startswith("-") and argument != "-" for argument in unparsed):
        args.paths += unparsed
    elif unparsed:
        parser.error(f"unrecognized arguments: {' '.join(unparsed)}")
    if args.version:
        return _print_version(args)
    if args.languages:
        return _print_languages()
    if "run" not in args:
        parser.print_help(sys.stderr)
        return 2
    status: int = args.run(args)
    sys.stdout.flush()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The shell closed this descriptor.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # The arrays are too small to benefit from BLAS threads, and idle threads busy-wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and parsing allocate many long-lived objects; the default threshold collects every 700.
    gc.set_threshold(200_000)
    try:
        return _dispatch_command(argv)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except Exception as error:
        print_diagnostic("error", format_error(error))
        return 2
    finally:
        gc.freeze()  # Skip the full garbage collection at interpreter exit.
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                # Python flushes again as it exits, and would report the same failure.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
