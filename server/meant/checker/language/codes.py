"""Parses language codes from document tags and from paths."""

import re
from functools import lru_cache
from pathlib import PurePath
from typing import get_args

from meant.formats.locales import get_path_language
from meant_langmodel import PackDialect

_TAG = re.compile(r"([a-z]{2})(?:[-_](?:[a-z]{2}|han[st]|latn|cyrl|419))*", re.IGNORECASE)
COMMON_LANGUAGES = frozenset(
    """af ar az be bg bn ca cs cy da de el en eo es et eu fa fi fr ga gl he hi hr hu hy id is it ja ka kk ko la lt lv
    mk ms nb nl nn no pl pt ro ru sk sl sq sr sv sw ta th tl tr uk ur uz vi zh""".split()  # noqa: SIM905
)
"""The languages in which documents are commonly written. Other pairs of letters in a path mean something else."""
_MAX_PARENT_DIRECTORIES = 4
_REGIONAL_TAG = re.compile(r"(?<![a-z])([a-z]{2})[-_+]r?([a-z]{2}|419)(?![a-z\d])")
_PACK_DIALECTS: dict[str, PackDialect] = {dialect.lower(): dialect for dialect in get_args(PackDialect)}
_CODE = re.compile("[a-z]{2,3}")
_PROGRAMMING_LANGUAGES = frozenset("cpp css go js jsx lua md php py rb rs sh sql ts tsx xml".split())  # noqa: SIM905


def parse_language_code(tag: str) -> str:
    """Return the language of `tag` without its region or script: "pt" for "pt-BR" or "pt_BR"."""
    return re.split("[-_@.]", tag.strip().lower())[0]


def parse_declared_language(tag: str) -> str | None:
    """Return the language code in a document's `tag`. None for a placeholder or a programming language."""
    code = parse_language_code(tag)
    return code if _CODE.fullmatch(code) and code not in _PROGRAMMING_LANGUAGES else None


@lru_cache(1 << 8)
def find_dialect(tag_or_path: str) -> PackDialect | None:
    """Return the last pack dialect named in a language tag or a path: "de-CH" for `de_CH.po` or `values-de-rCH/`."""
    tags = (f"{code}-{region}" for code, region in reversed(_REGIONAL_TAG.findall(tag_or_path.lower())))
    return next((_PACK_DIALECTS[tag] for tag in tags if tag in _PACK_DIALECTS), None)


def find_language_in_path(path: PurePath) -> str | None:
    """Return the language that `path` declares, or else suggests, as `README_it.md` or `fr/` does."""
    if declared := get_path_language(path):
        return declared
    stem_parts = path.stem.split(".")
    suffix = re.split("[-_]", stem_parts[-1], maxsplit=1)[1:]
    directories = path.parts[-2 : -_MAX_PARENT_DIRECTORIES - 2 : -1]
    return next(
        filter(None, map(_parse_path_component, (*reversed(stem_parts), *suffix, *directories))), None
    )


@lru_cache(1 << 10)
def _parse_path_component(name: str) -> str | None:
    tag = _TAG.fullmatch(name)
    return tag[1].lower() if tag and tag[1].lower() in COMMON_LANGUAGES else None
