"""Pairs each dialect's spelling of a word with the others'."""

import re
from collections.abc import Iterator, Mapping, Set

# (British, American)
_CORRESPONDENCES = (
    ("our", "or"),
    ("is(?=[eia])", "iz"),
    ("ys(?=[eia])", "yz"),
    *(("re", "er"), ("red", "ered"), ("ring", "ering")),
    *(("ll", "l"), ("l", "ll"), ("ae", "e"), ("oe", "e"), ("ogue", "og"), ("enc", "ens"), ("mme", "m")),
    *(("tis", "tic"), ("grey", "gray"), ("tyre", "tire"), ("que", "ck"), ("ough", "ow"), ("oul", "ol")),
    *(("scep", "skep"), ("ium", "um"), ("ement", "ment"), ("eing", "ing"), ("eable", "able"), ("pp", "p")),
    *(("pyj", "paj"), ("aero", "air"), ("ellery", "elry"), ("cos", "coz"), ("kerb", "curb"), ("ph", "f")),
    *(("mous", "mus"), ("arte", "arti"), ("ality", "alty"), ("euvre", "euver"), ("mum", "mom"), ("tt", "t")),
    *(("t$", "ed"), ("lt$", "lled"), ("wards", "ward"), ("st$", ""), ("ss", "s"), ("draught", "draft")),
)


def _strip_assertions(pattern: str) -> str:
    return re.sub(r"\(.*\)|\$", "", pattern)


_REWRITES = [
    rewrite
    for british, american in _CORRESPONDENCES
    for rewrite in (
        (re.compile(british), american),
        (re.compile(british.replace(_strip_assertions(british), american, 1)), _strip_assertions(british)),
    )
]


def _apply_rewrites(word: str) -> Iterator[str]:
    for pattern, other in _REWRITES:
        for match in pattern.finditer(word):
            yield word[: match.start()] + other + word[match.end() :]


def find_variants(word: str, words: Set[str], marked: Set[str]) -> list[str]:
    """Return the other spellings of `word`, best first. `marked` has the words that only some dialects list."""
    once = set(_apply_rewrites(word))
    spellings = once & words or {twice for step in once for twice in _apply_rewrites(step)} & marked
    return sorted(spellings - {word}, key=lambda other: (other not in marked, -len(other), other))


def build_respellings(
    words_by_dialect: Mapping[str, Set[str]], others: Mapping[str, list[str]]
) -> dict[str, dict[str, str]]:
    """For each dialect in `words_by_dialect`, map the spellings that only other dialects have to its own."""
    all_words = set().union(*words_by_dialect.values())
    return {
        dialect: {
            word: right
            for word in sorted(others.keys() & all_words - words)
            if (right := next((other for other in others[word] if other in words), None))
        }
        for dialect, words in words_by_dialect.items()
    }
