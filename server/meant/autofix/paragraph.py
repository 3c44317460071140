"""Heuristics that decide from its paragraph whether a misspelled word is running prose.

A misspelling can be intentional: a quotation, an example, part of a title, or input to a program. Each test
errs towards "intentional", since the only cost is that the user has to accept the fix manually.
"""

import re

from meant.checker.finding import Finding, FixContext
from meant_langmodel import OPAQUE, fold_word

_MIN_WORDS_BY_ROLE = {"text": 3, "item": 3, "subject": 3, "cell": 5}
"""The roles of running prose. A paragraph with fewer words than the value is a label or a list of terms."""
_MAX_COMPARISON_DISTANCE = 12
"""Maximum distance in words between a misspelling and its fix, for the text to be comparing them."""

_PLAIN_WORD = re.compile(r"""[("'“‘]*[^\W\d_]+(?:['’-][^\W\d_]+)*[.,;:!?)"'”’…]*""")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_WORD_START = re.compile(r"(?:^|[\s—–])\(?\Z|[^\W\d_]{2}-\Z")
_WORD_END = re.compile(r"(?:['’]s)?[.,;:!?)…]*(?:[\s—–]|\Z)|-[^\W\d_]+[.,;:]?(?:\s|\Z)")
_OPERATOR = re.compile(r"[-+*/|&!:]?[=<>]+|&&|\|\||[→⇒↔]")
_ENCLOSED = re.compile(
    r"""(?<![\d\\])"[^"]*+"?|(?<![\w\ufffc)])['‘`](?![\s\d])(?:[^'’`]|(?<=[\w\ufffc])['’](?=\w))*+['’`]?
      | [“„][^“”]*+[“”]?|«[^»]*+»?|»[^«]*+«|\A\s*+—.*|``.*?(?:''|\Z)
      | \[[^\[\]]*+\]|\{[^{}]*+\}|<[^<>\s][^<>]*+>|[\w%$@#]\([^()]*+\)""",
    re.VERBOSE | re.DOTALL,
)
"""Quotations, which run to the paragraph's end if they are not closed, and the brackets of code and keys."""
_UNOPENED_QUOTE = re.compile(r"""[^"“]*+(?<=\S)(?<!\d)["”](?!\w)""")
"""The end of a quotation that began in an earlier paragraph."""
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\W*\s)[\s(]*\Z")

# English cues. Other languages' models have no curated typo list, so they never autofix.
_ABOUT_SPELLING = re.compile(
    r"\b(?:typos?|typographical|mis-?spel\w+|spel(?:lings?|led|t|l-?check\w*)|mistyp\w+|codespell"
    r"|(?:auto-?)?corrections?|renam(?:e[ds]?|ing)\b(?:\W+\w+){1,6}?\W+to)\b",
    re.IGNORECASE,
)
_LICENCE = re.compile(
    r"\b(?:warrant(?:y|ies)|hereby|redistribut\w+|free software|licen[cs]ed under|all rights reserved"
    r"|(?:this|the|public) licen[cs]e)\b",
    re.IGNORECASE,
)
_MENTION_PREFIX = re.compile(
    r"\b(?:words?|the term|named?|called|titled|entitled|alias|variable|identifier|keyword|literal)[:,]?\s+\Z"
    r"|\b(?:calls?|calling|runs?|running|invokes?|invoking|installs?|installing)\s+\Z"
    r"|\b(?:says?|said|reads|wrote|writes|printed|prints|quote)[:,]\s[^.!?]*\Z"
    r"|\s(?:error|warning|message):\s[^.!?]*\Z",
    re.IGNORECASE,
)
_MENTION_SUFFIX = re.compile(
    r"\s+(?:field|column|key|keyword|option|flag|param|parameter|argument|arg|attribute|property|variable"
    r"|member|function|method|macro|command|setting|directive|tag|header|branch|package|module|alias)\b"
)
_CONJUNCTIONS = frozenset(("and", "or", "vs", "versus"))
_EXAMPLES_FOLLOW = re.compile(
    r"(?::|\b(?:such as|like|e\.g\.|includ\w+))[^.!?]*\Z|\A(?:\S+,\s+)+(?:and |or )?\Z"
)
_COMPARISON_WORD = (
    "(?:to|into|with|by|for|from|as|not|than|be|was|now|mean[ts]?|becomes?|became|vs|versus|instead of)"
)
_COMPARISON = re.compile(rf"@(?: \w+)? =|=(?: \w+)? @|@.* {_COMPARISON_WORD} =|=.* {_COMPARISON_WORD} @")
"""Matches words among which `@` stands for a misspelling and `=` for its fix, if the two are compared."""


def find_paragraph_blocker(finding: Finding, context: FixContext) -> str | None:
    """Return the reason why `finding` may be intentional, judging by its paragraph, or None."""
    before, typed, after = context.before, context.typed, context.after
    if finding.kind not in ("prose", "comment"):
        return "it is in a string or an identifier"
    if not context.is_language_certain:
        return "the paragraph may be in another language"
    if finding.role == "heading":
        return "it is in a heading"
    if finding.role == "quotation" or _is_enclosed(before, typed, after):
        return "it is in a quotation or in brackets"
    if not context.is_contiguous:
        return "it has markup inside it"
    if context.is_protected or context.is_isolated_by_markup:
        return "markup sets it apart, as a link, a title or a quotation"
    min_words = _MIN_WORDS_BY_ROLE.get(finding.role)
    if not (min_words and _has_enough_words(before + typed + after, min_words)):
        return "it is not in running prose"
    if not _is_between_words(before, after):
        return "it may be code, or an item in a list of terms"
    if _is_name(before, typed, after):
        return "its capitals suggest a name or a title"
    if _is_mentioned(before, after) or _is_compared(before, after, finding.suggestions[0].label):
        return "the text may be mentioning or quoting the word"
    if _LICENCE.search(before + after):
        return "it is in licence text"
    return None


def _has_enough_words(text: str, min_words: int) -> bool:
    """Return whether `text` has at least `min_words` plain words, and they are the majority of its chunks."""
    chunks = [chunk for chunk in text.split() if OPAQUE not in chunk]
    word_count = sum(bool(_PLAIN_WORD.fullmatch(chunk)) for chunk in chunks)
    return word_count + text.count(OPAQUE) >= min_words and 2 * word_count > len(chunks)


def _is_between_words(before: str, after: str) -> bool:
    """Return whether the word is adjacent to no code punctuation, and is not an item in a list of terms."""
    if not (_WORD_START.search(before[-3:]) and _WORD_END.match(after)):
        return False
    previous, following = before.split()[-1:], after.split()[:1]
    if any(_OPERATOR.fullmatch(chunk) for chunk in previous + following):
        return False
    neighbours = [chunk for chunk in previous if chunk[-1] not in ",;:."] + following * after[:1].isspace()
    in_series = all(fold_word(chunk) in _CONJUNCTIONS for chunk in neighbours)
    return not (in_series and (after.count(",") > after.count(" ") / 2 or _EXAMPLES_FOLLOW.search(before)))


def _is_enclosed(before: str, typed: str, after: str) -> bool:
    offset = len(before)
    if any(match.start() < offset < match.end() for match in _ENCLOSED.finditer(before + typed + after)):
        return True
    return bool(_UNOPENED_QUOTE.match(after))


def _is_name(before: str, typed: str, after: str) -> bool:
    """Return whether the word has capitals that the start of a sentence does not explain, as in a title."""
    if typed.islower():
        return False
    following = _WORD.match(after.lstrip())
    in_title = following and following[0] != "I" and following[0][0].isupper()
    return bool(in_title or not typed.istitle() or not _SENTENCE_START.search(before[-20:]))


def _is_mentioned(before: str, after: str) -> bool:
    """Return whether the context mentions the word as a word, or is about spelling."""
    return bool(
        _ABOUT_SPELLING.search(f"{before} {after}")
        or _MENTION_PREFIX.search(before[-200:])
        or _MENTION_SUFFIX.match(after)
    )


def _is_compared(before: str, after: str, fix: str) -> bool:
    """Return whether `fix` is adjacent to the word, or near it as in "changed A here to B"."""
    # A short word such as "the" follows "to" by coincidence, so its distance limit is lower.
    max_distance = _MAX_COMPARISON_DISTANCE if len(fix) > 4 else 3
    words = [
        *_WORD.findall(fold_word(before))[-max_distance:],
        "@",
        *_WORD.findall(fold_word(after))[:max_distance],
    ]
    return bool(_COMPARISON.search(f" {' '.join(words)} ".replace(f" {fold_word(fix)} ", " = ")))
