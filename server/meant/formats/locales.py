"""Language codes from file paths and from language names in markup."""

import re
from pathlib import PurePath

_CODES = """
    af am ar as ast az be bg bn bo br bs ca ckb cs cy da de dsb dz el en eo es et eu fa fi fil fo fr fy ga gd gl
    gu he hi hr hsb hu hy ia id is it iw ja ka kab kk km kn ko ku ky lb lo lt lv mk ml mn mr ms mt my nb ne nl nn
    no oc or pa pl ps pt ro ru si sk sl sq sr sv sw ta te tg th tk tl tr tt ug uk ur uz vi wa xh zh zu"""
"""The ISO 639 codes of the languages that software is commonly translated into."""
# A script, a region and a variant may follow: zh-Hans-CN, pt_BR, pt-rBR (Android), es-419, sr@latin.
_TAG = (
    rf"(?P<code>{'|'.join(_CODES.split())})"
    r"(?:[-_+](?:hans|hant|latn|cyrl))?(?:[-_+](?:r?[a-z]{2}|\d{3}))?(?:@[a-z]+)?"
)
_BARE_TAG = re.compile(_TAG)
_PLATFORM_DIRECTORY = re.compile(rf"(?:values-(?:b\+)?|(?=.*\.lproj$)){_TAG}(?:-.*|\.lproj)?")
_CATALOG_STEM = re.compile(rf"(?:.*\.|(?:app|intl|messages|strings|translations?|locale)[-_])?{_TAG}")
# These are extensions too: `Program.cs.md` is about a program.
_DOCUMENT_STEM = re.compile(rf".+\.(?!(?:am|as|cs|el|hy|ml|mk|pl|ps|sv|gd)$){_TAG}")
_CATALOG_SUFFIXES = (".po", ".json", ".arb", ".resx", ".resw", ".srt", ".vtt", ".ass", ".ssa")

TRANSLATION_DIRECTORIES = frozenset(
    {"locale", "locales", "_locales", "i18n", "l10n", "lang", "langs", "translation", "translations"}
)
_LOCALE_PARENT_DIRECTORIES = TRANSLATION_DIRECTORIES | {"man", "strings"}
"""Under these, a directory named `it` or `cs` is a locale. Elsewhere it may contain tests or C#."""

_BABEL_NAMES = {
    "en": "english american british usenglish ukenglish australian canadian newzealand",
    "de": "german ngerman germanb",
    "de-AT": "austrian naustrian",
    "de-CH": "swissgerman nswissgerman",
    "fr": "french francais frenchb acadian canadien",
    "es": "spanish mexican",
    "pt": "portuguese portuges brazil brazilian",
    "nb": "norsk norwegian",
    "sl": "slovene slovenian",
    "hu": "hungarian magyar",
    "id": "indonesian bahasa",
    "it": "italian",
    "nl": "dutch",
    "ca": "catalan",
    "cs": "czech",
    "da": "danish",
    "el": "greek",
    "et": "estonian",
    "fi": "finnish",
    "hr": "croatian",
    "la": "latin",
    "pl": "polish",
    "ro": "romanian",
    "ru": "russian",
    "sk": "slovak",
    "sv": "swedish",
    "tr": "turkish",
    "uk": "ukrainian",
    "vi": "vietnamese",
}
_CODE_BY_BABEL_NAME = {name: code for code, names in _BABEL_NAMES.items() for name in names.split()}


def get_language_code(name: str) -> str:
    """Return the tag of a language as LaTeX's babel and polyglossia name it, or "" if it is not known."""
    return _CODE_BY_BABEL_NAME.get(name.strip().lower(), "")


def get_path_language(path: PurePath) -> str | None:
    """Return the language code that a path declares, or None.

    Examples are `index.de.md`, `de.po`, `Menu.de-AT.resx`, `values-de/`, `de.lproj/` and `locales/de/`.
    """
    stem = path.stem.lower()
    directories = [part.lower() for part in path.parts[:-1]]
    directory_match = None
    for index, directory in enumerate(directories):
        is_in_locale_parent = index and directories[index - 1] in _LOCALE_PARENT_DIRECTORIES
        directory_match = (_BARE_TAG if is_in_locale_parent else _PLATFORM_DIRECTORY).fullmatch(
            directory
        ) or directory_match
    if path.suffix.lower() in _CATALOG_SUFFIXES or not TRANSLATION_DIRECTORIES.isdisjoint(directories[-1:]):
        # In a locale's own directory a bare name is a namespace: `locales/en/ml.json` is not Malayalam.
        is_namespace = directory_match and "." not in stem
        match = None if is_namespace else _CATALOG_STEM.fullmatch(stem)
    else:
        match = _DOCUMENT_STEM.fullmatch(stem)
    match = match or directory_match
    return match["code"] if match else None
