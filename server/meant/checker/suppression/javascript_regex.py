"""Translates cspell's regular expressions from JavaScript syntax to RE2 syntax."""

import re

_LITERAL = re.compile(r"\s*/(.*)/([gimsuxy]*)\s*", re.DOTALL)
_CODE_POINT = re.compile(r"\\u(?:([0-9A-Fa-f]{4})|\{([0-9A-Fa-f]+)\})|\\.")
_VERBOSE_WHITESPACE = re.compile(r"(\\.|\[(?:\\.|[^\]\\])*\])|\s+|#.*")


def translate_javascript_regex(source: str) -> str:
    """Translate `/pattern/flags`, or a bare pattern, which cspell matches in any case.

    A construct that RE2 does not support, such as a look-behind, is left unchanged for RE2 to reject.
    """
    pattern, flags = match.groups() if (match := _LITERAL.fullmatch(source)) else (source.strip(), "i")
    if "x" in flags:
        pattern = _VERBOSE_WHITESPACE.sub(lambda token: token[1] or "", pattern)
    pattern = _CODE_POINT.sub(
        lambda token: rf"\x{{{token[1] or token[2]}}}" if token.lastindex else token[0], pattern
    )
    return ("(?i)" if "i" in flags else "") + pattern
