"""Converts a file's bytes to text, and changed text back to bytes in the same encoding."""

import codecs
import errno
import math
import re
from contextlib import suppress
from dataclasses import dataclass

import charset_normalizer
from charset_normalizer.utils import iana_name

_DEFAULT_ENCODINGS = ["utf_8", "cp1252"]
_UTF16_BOMS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
_BOMS = {codecs.BOM_UTF8: "utf_8", **_UTF16_BOMS}
_DECLARATION = re.compile(
    rb"""<\?xml\s[^<>]*?encoding\s*=\s*["']([\w.:-]+)
       | (?i:(?:\s|<!--.*?-->|<\?.*?>)*+(?=<(?:!doctype|html|head|meta)\b)
             (?><!--.*?-->|.)*?<meta\s[^<>]*?charset\s*=\s*["']?([\w.:-]+))
       | (?:\s|\#[^\r\n]*+)*+msgid\s+""\s+msgstr\s(?:\s*+"[^\r\n]*+)*?\s*+"[^\r\n]*?charset=([\w.:-]+)
       | (?:\#[^\n]*\n)??\#(?:[^\n]*?(?:-\*-|vim?:)[^\n]*?|[ ]?(?:en)?)coding[:=][ \t]*([\w.-]+)
       | (?=\s*+[%\\]).*?^[ \t]*\\usepackage\[(\w+)\]\{inputenc\}""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
"""The encoding declaration of XML, HTML, gettext, Python or Ruby, and LaTeX. It is matched at the start of
the file, so that an example in a document does not count."""
_DECLARATION_SEARCH_BYTES = 8192
_MULTIBYTE_SEQUENCE = rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf])[\x80-\xbf]"
_UTF8_EVIDENCE = rb"[\xc2\xc3][\xa0-\xbf]|\xe2[\x80-\x9e][\x80-\xbf]|\xf0[\x80-\xbf]{3}|%b{2}" % (
    b"(?:%b)" % _MULTIBYTE_SEQUENCE
)
"""UTF-8 that Windows-1252 text does not form by accident, as "é»" after a no-break space or "ß“" does."""


class SkippedFileError(OSError):
    """The file has no checkable text. This is an error only where text is required."""


@dataclass(frozen=True, slots=True)
class DecodedText:
    text: str
    """With its original line endings, and without the byte order mark."""
    encoding: str
    bom: bytes

    def encode(self, text: str) -> bytes:
        try:
            return self.bom + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            character = text[error.start]
            raise OSError(
                errno.EILSEQ, f"The file's encoding, {self.encoding}, has no {character!r}"
            ) from None


def is_binary(data: bytes) -> bool:
    """Return whether `data` is binary. An isolated NUL, as some exports contain, does not count."""
    if b"\0" not in data or data[:2] in _UTF16_BOMS:
        return False
    return data.count(0) > len(data) / 20 or bool(re.search(rb"\A\0|\0\0|[\x01-\x08\xf8-\xff]", data))


def decode_bytes(data: bytes) -> DecodedText:
    """Decode `data` by its byte order mark or its declaration, or else as UTF-8 or Windows-1252.

    Raises SkippedFileError for binary data, and OSError if the encoding is mixed or unknown.
    """
    if is_binary(data):
        raise SkippedFileError("Not a text file")
    bom = next(filter(data.startswith, _BOMS), b"")
    payload = data[len(bom) :]
    encodings = [_BOMS[bom]] if bom else _list_declared_encodings(data) or _DEFAULT_ENCODINGS
    # With no sample to rank by, the result depends on validity alone, and UTF-8 comes first.
    match = charset_normalizer.from_bytes(
        payload, steps=1, chunk_size=0, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False
    ).best()
    if match is None or (match.encoding == "cp1252" and _is_partly_utf8(data)):
        raise OSError(errno.EILSEQ, _describe_invalid_data(payload, encodings))
    encoding = _BOMS.get(bom, match.encoding)
    return DecodedText(payload.decode(encoding), encoding, bom)


def decode_prefix(data: bytes) -> str:
    """Decode the start of a file, for format detection. `data` may end in the middle of a character."""
    return data.decode("utf-16" if data[:2] in _UTF16_BOMS else "utf-8-sig", "replace")


def _list_declared_encodings(data: bytes) -> list[str]:
    """Return the encodings that are consistent with the declaration in `data`, or [] if it has no usable one."""
    if match := _DECLARATION.match(data, 0, _DECLARATION_SEARCH_BYTES):
        with suppress(ValueError, LookupError):  # An unknown name, such as a gettext template's "CHARSET".
            encoding = iana_name(match[match.lastindex or 0].decode())
            # A declaration that was matched as ASCII cannot be true of UTF-16 or EBCDIC.
            if "<?+".encode(encoding) == b"<?+":
                if data.isascii():
                    return [encoding]
                # Files are often saved as UTF-8 or Windows-1252 under an older declaration.
                if encoding == "ascii" or (encoding == "latin_1" and re.search(rb"[\x80-\x9f]", data)):
                    return _DEFAULT_ENCODINGS
                return ["utf_8", encoding]
    return []


def _is_partly_utf8(data: bytes) -> bool:
    """Return whether `data`, which is not valid UTF-8, contains UTF-8 text. A fix could split its characters."""
    sequence_count = len(re.findall(_MULTIBYTE_SEQUENCE, data))
    invalid_count = data.decode(errors="replace").count("\ufffd")
    return sequence_count > invalid_count or bool(re.search(_UTF8_EVIDENCE, data))


def _describe_invalid_data(data: bytes, encodings: list[str]) -> str:
    """Return a message that names the first line of `data` that cannot be decoded."""
    is_mixed = "utf_8" in encodings and _is_partly_utf8(data)
    encoding = "utf_8" if is_mixed else encodings[-1]
    text = data.decode(encoding, "replace")
    line = text.count("\n", 0, text.find("\ufffd")) + 1
    if encoding == "utf_8":
        return f"Line {line} is not UTF-8, unlike other parts of the file"
    if encodings == _DEFAULT_ENCODINGS:
        return f"Not text in UTF-8, UTF-16 or Windows-1252 (line {line})"
    return f"Line {line} is not valid {encoding}, the encoding that the file declares"
