import pytest
from hypothesis import given
from hypothesis import strategies as st

from meant.project.fs.decoding import decode_bytes

PO_HEADER = (
    '# A comment\n#, fuzzy\nmsgid ""\nmsgstr ""\n'
    '"Language: xx\\n"\n"Content-Type: text/plain; charset={}\\n"\n\n'
)
DECLARATIONS = [
    PO_HEADER,
    PO_HEADER.replace("\n", "\r\n"),
    '<?xml version="1.0" encoding="{}"?>\n',
    '<!DOCTYPE html>\n<html><head><!-- <meta charset="koi8-r"> --><META CHARSET={}>\n',
    '<html><meta http-equiv="Content-Type" content="text/html; charset={}">\n',
    "#!/usr/bin/python\n# -*- coding: {} -*-\n",
    "# encoding: {}\n",
]


@pytest.mark.parametrize("declaration", DECLARATIONS)
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("EUC-JP", "ファイルを開く"),
        ("GB2312", "打开文件"),
        ("KOI8-R", "Открыть"),
        ("ISO-8859-15", "cœur à 5 €"),
    ],
)
def test_the_declared_encoding_is_used_for_reading_and_writing(declaration, encoding, text):
    header = declaration.format(encoding)
    data = (header + text).encode(encoding)
    assert decode_bytes(data).text == header + text
    assert decode_bytes(header.encode("ascii")).encode(header + text) == data


def test_latex_declares_its_encoding():
    source = decode_bytes(b"% Notes\n\\documentclass{article}\n\\usepackage[latin1]{inputenc}\n")
    assert source.encode("é") == b"\xe9"


def test_a_character_outside_the_declared_encoding_is_not_written():
    with pytest.raises(OSError, match="ascii, has no 'é'"):
        decode_bytes(PO_HEADER.format("US-ASCII").encode()).encode("café")


@pytest.mark.parametrize(
    "text",
    [
        PO_HEADER.format("CHARSET"),
        '<?xml version="1.0" encoding="utf-16"?>',
        "# coding: rot13\n",
        'Add `<meta charset="iso-8859-1">` to the page.',
        "# Character encoding: latin1\n",
        f"An example:\n\n```\n{PO_HEADER.format('KOI8-R')}```",
    ],
)
def test_an_example_or_an_impossible_declaration_is_ignored(text):
    assert decode_bytes(text.encode()).encoding == "utf_8"


@pytest.mark.parametrize("encoding", ["utf_8", "cp1252"])
def test_an_outdated_declaration_does_not_garble_the_text(encoding):
    text = '<meta charset="iso-8859-1"><p>The café isn’t open.'
    source = decode_bytes(text.encode(encoding))
    assert (source.text, source.encoding) == (text, encoding)


def test_a_byte_that_contradicts_the_declaration_is_named():
    with pytest.raises(OSError, match="Line 8 is not valid euc_jp"):
        decode_bytes(PO_HEADER.format("EUC-JP").encode() + b"\xff\xff")


@pytest.mark.parametrize(
    "text", ["Привет", "Γειά", "你好", "Done 🎉", "Dvořák", "żółw łąka", "a → b", "5 °C"]
)
def test_utf8_with_a_stray_byte_is_refused(text):
    with pytest.raises(OSError, match="Line 2 is not UTF-8"):
        decode_bytes(text.encode() + b"\nna\xefve")


@pytest.mark.parametrize("text", ["«\xa0Le café\xa0»", "„Das ist groß“", "“CAFÉ”", "¿Qué?", "\x1b[0m café"])
def test_windows_1252_that_resembles_utf8(text):
    assert decode_bytes(text.encode("cp1252")).text == text


@given(
    st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"+/v8"]),
    st.binary(max_size=12) | st.text("\ufeff\ufffeaé").map(str.encode),
)
def test_decoded_text_encodes_to_the_same_bytes(prefix, data):
    try:
        source = decode_bytes(prefix + data)
    except OSError as error:
        assert error.args
    else:
        assert source.encode(source.text) == prefix + data


def test_many_comments_before_no_declaration():
    assert decode_bytes(b"<html>" + b"<!-- a -->" * 500).encoding == "utf_8"


def test_an_empty_file_keeps_its_byte_order_mark_and_encoding():
    assert decode_bytes(b"\xff\xfe").encode("a") == b"\xff\xfea\x00"
