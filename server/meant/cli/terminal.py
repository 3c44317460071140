"""Terminal output: sanitizing untrusted text, colors and error messages."""

import os
import re
import sys
from typing import TextIO

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "1;31", "32", "1;33", "36"

# Control characters, line separators, bidirectional controls and lone surrogates.
_UNSAFE_CHARACTERS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def _replace_control_character(match: re.Match[str]) -> str:
    return chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd"


def sanitize_text(text: str) -> str:
    """Replace each character that a terminal or CI runner would interpret. The length is preserved."""
    if "GITHUB_ACTIONS" in os.environ:
        # Its runner takes `::` at the start of a line, and `##[` anywhere, as a command.
        text = re.sub(r"(?<=##)\[", "［", re.sub(r"^(\s*):(?=:)", r"\1：", text))
    return _UNSAFE_CHARACTERS.sub(_replace_control_character, text)


def colorize_text(text: str, style: str, stream: TextIO) -> str:
    """Wrap `text` in the ANSI `style` if `stream` supports color."""
    force_color = os.environ.get("FORCE_COLOR")
    supports_color = stream.isatty() and os.environ.get("TERM") != "dumb"
    return (
        f"\x1b[{style}m{text}\x1b[0m"
        if (force_color or supports_color) and not os.environ.get("NO_COLOR")
        else text
    )


def print_diagnostic(level: str, message: str) -> None:
    label = colorize_text(f"{level}:", RED if level == "error" else YELLOW, sys.stderr)
    print("meant:", label, sanitize_text(message), file=sys.stderr)
