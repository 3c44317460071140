"""Translation files: gettext, JSON, and the resources of Android and .NET."""

import json
import xml.etree.ElementTree as ET

import pytest

from meant.formats.registry import find_format


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            "Has %s, %1$-5d, %(qzx)s, %.2f, %1, %@ and %QZX: 5%% of 9% sure",
            ["Has §, §, §, §, §, § and §: 5% of 9% sure"],
        ),
        (
            "Has {0}, {qzx:N2}, {{qzx}}, %{qzx}, $QZX$, $t(qzx), :qzx and @:qzx.wvy.",
            ["Has §, §, §, §, §, §, § and §."],
        ),
        (
            "&File, E&xit, doc&ument, _Open, E_xit, R&D, max_size, a && b",
            ["File, Exit, document, Open, Exit, R&D, max_size, a & b"],
        ),
        (
            "{n, plural, =0 {No file} one {# file} other {{n} files}} in {qzx}",
            ["No file", "§ file", "§ files", "in §"],
        ),
        (
            "<b>One</b> <0>two</0> <a href='qzx'>is</a> <qzx> or <code>wvy</code><br>Go",
            ["One two is § or §", "Go"],
        ),
        ("One\ntwo.\n\nThree 'qzx' &amp; https://q.zx/?a&wvy | four", ["One two.", "Three § & §", "four"]),
    ],
)
def test_placeholders_and_accelerators(read, message, expected):
    assert read(find_format(language="translations"), json.dumps({"qzx": message})) == expected


HEADER = 'msgid ""\nmsgstr ""\n"Last-Translator: Qzx\\n"\n"Language: {}\\n"\n\n'
ENTRIES = '#. qzx\nmsgctxt "wvy"\nmsgid "One"\nmsgstr ""\n"Two th"\n"ree\\n\\"four five\\""\n\nmsgid "Six"\nmsgstr ""\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("gettext", HEADER.format("en_GB") + ENTRIES, ['Two three "four five"', "Six"]),
        ("gettext", HEADER.format("de") + ENTRIES, ['Two three "four five"']),
        (
            "gettext",
            HEADER.format("") + 'msgid "A file"\nmsgid_plural "%d files"\nmsgstr[0] ""\n',
            ["A file", "§ files"],
        ),
        (
            "gettext",
            'msgid "a"\nmsgstr[0] "One"\nmsgstr[1] "Two\n#~ msgid "qzx"\n#~ msgstr "wvy"\n',
            ["One", "Two"],
        ),
        (
            "translations",
            '{"qzx": {"wvy": ["One", "Caf\\u00e9"]},\n// "qzx"\n"a": "Open',
            ["One", "Café", "Open"],
        ),
        ("translations", '{"a": "One", "@a": {"description": "qzx"}, "$schema": "wvy"}', ["One"]),
        (
            "translations",
            '{"a": {"message": "One", "description": "qzx"}, "b": {"description": "Two"}}',
            ["One", "Two"],
        ),
        (
            "android",
            '<resources><string name="qzx">It\\\'s <b>%1$s</b>\\nand <xliff:g id="a">wvy</xliff:g></string>\n'
            '<string translatable="false">qzx</string><string>@string/wvy</string><color>qzx</color>\n'
            "<plurals><item>One</item></plurals><style><item>qzx</item></style>\n"
            "<string-array><item><![CDATA[<i>Two</i> &amp; a<br>b]]> &app;</item></string-array>",
            ["It's § and §", "One", "Two & a", "b §"],
        ),
        (
            "android",
            '<resources><array><item>One</item><item>@color/qzx</item></array><item type="string">Two</item>'
            '<item type="dimen">qzx</item></resources>',
            ["One", "Two"],
        ),
        (
            "resx",
            "<root><!-- <data><value>qzx</value></data> --><resheader><value>qzx</value></resheader>\n"
            '<data name="a"><value>E&amp;xit C:\\new {0}</value><comment>wvy</comment></data>\n'
            '<data name="&gt;&gt;a.Name"><value>qzx</value></data><data type="b"><value>wvy</value></data>',
            ["Exit C:\\new §"],
        ),
    ],
)
def test_prose(read, name, source, expected, line_end):
    assert read(find_format(language=name), source.replace("\n", line_end)) == expected


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("gettext", HEADER.format("pt_BR")),
        ("translations", '{"@@locale": "pt_BR"}'),
        ("android", '<resources tools:locale="pt-BR">'),
    ],
)
def test_declared_language(name, source):
    assert find_format(language=name)(source).language == "pt-BR"


@pytest.mark.parametrize(
    ("name", "source", "extract_value", "expected"),
    [
        ("translations", '["It didnt"]', lambda text: json.loads(text)[0], "It didn't"),
        (
            "android",
            "<resources><string>It didnt</string></resources>",
            lambda text: ET.XML(text)[0].text,
            "It didn\\'t",
        ),
        (
            "resx",
            "<root><data><value>It didnt</value></data></root>",
            lambda text: ET.XML(text)[0][0].text,
            "It didn't",
        ),
    ],
)
def test_fix_is_escaped_and_excluded_from_autofix(name, source, extract_value, expected):
    (paragraph,) = find_format(language=name)(source).paragraphs
    assert extract_value(source.replace("didnt", paragraph.escape("didn't"))) == expected
    assert paragraph.escape("{0} <b> 5%") is None
    assert paragraph.role == "label"
