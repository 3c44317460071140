"""Heuristics that classify a line of a comment or string as code or prose."""

import re

from meant_langmodel import AMBIGUOUS_STOP_WORDS, PROSE_STOP_WORDS

_SAMPLE_LENGTH = 300
"""Maximum number of characters sampled from a line."""

_QUOTED = re.compile(
    r"""(?<!\w)(?:"[^"]*+"|'[^']*+')|``[^`]++``|`[^`]++`|\{@[^{}]*+\}|(?<!\w)<\w+ [^<>]*+>"""
)
_CODE = re.compile(
    r"""(?:[{\[(]|=>|^\S*\):|[)\]}"'\d];|\+\+;|\\)$
      | ^[}\])]|^[\[{]\S*[,:]|^["'][^"']*["']\s*[:,]
      | ^(?:[\w$<>\[\]*&:,]+\ +){0,4}[\w$@.*&>\[\]"'()-]+\ *(?:[-+*/|&:?]|<<|>>)?=(?!=)
      | ^(?:(?:await|return|new|yield|throw|raise|defer|go|not)\ )*[\w$.:>@!-]+\((?!e?s\)).*[),]$
      | ^(?:(?:[a-z]+\ ){0,3}[\w$.:<>*&\[\]]+\ )?[\w$.:*&\[\]\\]+;$
      | ^(?:import|from|use|using|package|require|include|export|local|def|fn|func|function|class|pub|let
          |var|const|return|raise|assert|print|echo|del|goto|unset|alias|source)
          \ \S+(?:$|\ (?:import|as|from|\{)\ )
      | ^(?:if|elif|elseif|else|for|while|with|try|except|finally|case|until|unless|switch|def|class)\b
          (?:.*(?:\ then|\ do|[=!<>]=.*|&&.*|\|\|.*)|.*[._(\[].*:|:|\ \w+\ in\ \w+:|\ (?:not\ )?\w+:)$
      | ^(?:else|end|fi|done|esac|pass|break|continue|then|do)$
      | ^\#\ ?(?:include|define|undef|if|ifn?def|else|elif|endif|pragma)\b|^\#!?\[
      | ^(?:-\ )?[a-z_][\w.-]*:(?:\ +\S+)?$|^\[[\w.\[\]" -]+\]$
      | ^(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|FROM|WHERE|GRANT|JOIN)\ (?!(?:[A-Z]+\ ){3}[A-Z])
      | ^(?:select\ .*\ from|insert\ into|delete\ from|update\ \w+\ set|(?:create|alter|drop)\ table)\s
      | ^(?:[a-z][\w./-]*\ ){1,3}--?[a-zA-Z]|^(?:sudo|pip3?|npm|npx|yarn|apt-get|cargo|docker|cd|mkdir)\s
      | \ (?:&&|\|\||===|!==|:=)\ |\);|\)\ ?\{""",
    re.VERBOSE,
)
_TRAILING_COMMENT = re.compile(r"(?<=[\s;,])(?:#|//|/\*|--) .*")
_WORD = re.compile(r"""[("'“‘]?((?:[^\W\d_][^\W\d_A-Z]*|[A-Z]+)(?:['’-][^\W\d_]+)*)[.,;:!?)"'”’…]*""")
_PLACEHOLDER = re.compile(r"[(\[]?[\ufffc%{$\d`'\"]|\W+$")


def is_code(line: str) -> bool:
    """Return whether `line` has code syntax, and no English function words outside strings and comments."""
    if len(line) > _SAMPLE_LENGTH:
        line = line[:_SAMPLE_LENGTH]
    if not _CODE.search(line) and not _CODE.search(_TRAILING_COMMENT.sub("", line).rstrip()):
        return False
    unquoted = _TRAILING_COMMENT.sub("", _QUOTED.sub('""', line)).rstrip()
    return bool(_CODE.search(unquoted)) and not PROSE_STOP_WORDS.search(unquoted)


def extract_plain_words(line: str) -> list[str]:
    """Return the words of `line`, or an empty list unless they outnumber its other tokens."""
    words, non_word_count = [], 0
    for chunk in line[:_SAMPLE_LENGTH].split():
        if word := _WORD.fullmatch(chunk):
            words.append(word[1])
        elif not _PLACEHOLDER.match(chunk):
            non_word_count += 1
    return words if len(words) > non_word_count else []


def is_prose(line: str) -> bool:
    """Return whether `line` is clearly a sentence or phrase, for contexts where code or data is as likely."""
    words = extract_plain_words(line)
    if not words or is_code(line):
        return False
    if words[0].istitle() and (words[1].islower() if len(words) > 1 else line[-1] in ".!?"):
        return True
    phrase = " ".join(words) + " "
    return len(words) > 2 and bool(
        line[-1] in ".!?" or PROSE_STOP_WORDS.search(phrase) or AMBIGUOUS_STOP_WORDS.search(phrase)
    )
