"""`meant model train`: read the corpus, word list and error files, and pass them to the trainer."""

import argparse
import bz2
import gzip
import json
import lzma
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from meant.checker.language.codes import parse_declared_language
from meant.cli.terminal import sanitize_text
from meant.formats.registry import detect_format_name, find_format
from meant.project.fs.decoding import SkippedFileError
from meant.project.fs.text_file import read_stream, read_text_file
from meant.project.vocabulary.word_list import parse_word_list
from meant.project.walk import walk_files
from meant.project.workspace import Workspace
from meant_langmodel import ModelError, fold_word
from meant_langmodel.training.user_model import TrainingOptions, train_model

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def _find_corpus_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for entry in walk_files(Workspace(path), path, extra_suffixes=tuple(_OPENERS)):
        if isinstance(entry, OSError):
            raise entry
        yield entry


def _read_paragraphs(path: Path) -> Iterator[str]:
    """Yield the paragraphs of a file. Plain text is streamed, one paragraph per line, so it has no size limit."""
    opener = _OPENERS.get(path.suffix, open)
    uncompressed_path = path.with_suffix("") if path.suffix in _OPENERS else path
    try:
        if detect_format_name(uncompressed_path) != "plain" and (parse := find_format(uncompressed_path)):
            with opener(path, "rb") as stream:
                prose = parse(read_stream(stream).text)
            yield from (paragraph.text for paragraph in prose.paragraphs if paragraph.kind != "identifier")
        else:
            with opener(path, "rt", encoding="utf-8-sig") as lines:
                yield from lines
    except SkippedFileError:
        return
    except UnicodeDecodeError:
        raise ModelError(f"{path}: plain text for training must be UTF-8") from None
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise ModelError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _read_error_pairs(path: Path) -> Counter[tuple[str, str]]:
    pairs: Counter[tuple[str, str]] = Counter()
    for line_number, line in enumerate(read_text_file(path).text.splitlines(), 1):
        match line.replace(",", " ").split():
            case []:
                pass
            case [first, *_] if first.startswith("#"):
                pass
            case _ if ">" in line:
                raise ModelError(f"{path}:{line_number}: expected words, with a tab between them")
            case [typed, meant]:
                pairs[fold_word(typed), fold_word(meant)] += 1
            case [typed, meant, count] if count.isdecimal():
                pairs[fold_word(typed), fold_word(meant)] += int(count)
            case _:
                raise ModelError(
                    f"{path}:{line_number}: expected the typed word, the meant word and perhaps a count"
                )
    error_counts = Counter(
        {(typed, meant): count for (typed, meant), count in pairs.items() if typed != meant and count}
    )
    if not error_counts:
        raise ModelError(f"{path} contains no errors")
    return error_counts


def _read_error_examples(path: Path) -> list[dict[str, Any]]:
    """Parse a JSON Lines file of errors, each with the line of text that contains it."""
    examples = []
    for line_number, line in enumerate(read_text_file(path).text.split("\n"), 1):
        try:
            example = json.loads(line) if line.strip() else None
        except ValueError:
            example = line
        match example:
            case None:
                pass
            case {"text": str(text), "start": int(start), "end": int(end), "right": str()} if (
                0 <= start < end <= len(text)
            ):
                examples.append(example)
            case _:
                raise ModelError(
                    f'{path}:{line_number}: expected an object with "text", "right", and offsets "start" and "end"'
                )
    if not examples:
        raise ModelError(f"{path} contains no errors")
    return examples


def run(args: argparse.Namespace) -> int:
    if args.extend and (args.order or args.smoothing == "none"):
        args.usage_error("--extend keeps the English model's order and smoothing")
    language = args.language and parse_declared_language(args.language)
    if args.language and not language:
        args.usage_error("--language takes a language's code, such as it")
    if args.extend and language not in (None, "en"):
        args.usage_error("--extend adds to the English model, so it takes no other --language")
    has_error_examples = args.errors and args.errors.suffix == ".jsonl"
    if has_error_examples and args.smoothing == "none":
        args.usage_error("fitting weights to errors in their lines needs smoothing")
    recipe = TrainingOptions(
        order=args.order or TrainingOptions.order,
        smooth=args.smoothing != "none",
        min_count=args.min_count,
        words=parse_word_list(read_text_file(args.words).text) if args.words else None,
        errors=_read_error_pairs(args.errors) if args.errors and not has_error_examples else None,
        fixes=_read_error_examples(args.errors) if has_error_examples else None,
        language=language,
        extend=args.extend,
    )
    files = [file for path in args.corpus for file in _find_corpus_files(path)]
    for file in files:
        file.stat()  # Fail on a missing path before any file is processed.
    train_model((paragraph for file in files for paragraph in _read_paragraphs(file)), args.output, recipe)
    print(sanitize_text(f"Wrote {args.output}. Use it with: meant check --model {args.output}"))
    return 0
