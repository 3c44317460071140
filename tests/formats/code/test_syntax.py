"""Parsing a source file in sections must give the same result as parsing it in full."""

import pytest

from meant.checker.incremental.blocks import BlockList
from meant.formats.code.languages import LANGUAGES
from meant.formats.code.syntax import parse_syntax
from meant.formats.registry import find_format


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("python", 'x = """\n\n# a\n\ndef f(): "b"\n\n"""\n\ny = 1\n'),
        ("python", 'x = [\n\nfirst,\n"a b",\n\n# c\n    "d e",\n\nlast]\n'),
        ("javascript", "x = `\n\n// a\n\nb ${1}\n\n`;\n\n/*\n\nc 'd'\n*/\n"),
        ("javascript", "x = <p>\n\n// a\n</p>;\n"),
        ("typescript", "namespace A {\n\nconst a = 'b';\n\n// c\n}\n"),
        ("rust", 'const A: &str = "\n\n// a\n";\n\n/* /* */\n\nb "c" */\n'),
        ("go", "package a\n\nvar b = `\n\n// c\n`\n"),
        ("cpp", 'namespace a {\n\n#if B\n\nauto c = R"(\n\n// d\n)";\n\n#endif\n}\n'),
        ("java", 'class A {\n\nString b = """\n\n// c\n""";\n\n}\n'),
        ("csharp", 'class A {\n\nstring b = @"\n\n// c\n";\n\n}\n'),
        ("lua", '--[[ a\n\nb "c" ]]\n\nx = [=[\n\n-- d\n]=]\n'),
        ("ruby", "x = <<E\na\n\n# b\nE\n\n=begin\n\nc 'd'\n=end\n\ny = %q(\n\n# e\n)\n\n__END__\n\n# f\n"),
        ("shell", "cat <<E\n\nSee $A.\n\n# b\n\nc $D e\nf\n\n# g\nE\n\nif a; then\n\necho 'h\n\n# i'\nfi\n"),
        ("toml", "a = '''\n\n# b\n'''\n\nc = [\n\n# d\n  'e',\n]\n"),
    ],
)
def test_sectioned_parse_equals_full_parse(name, source):
    whole = parse_syntax(LANGUAGES[name]._replace(is_splittable=False), source)
    assert not whole.is_fallback
    assert parse_syntax(LANGUAGES[name], source).regions == whole.regions


@pytest.mark.parametrize(
    ("name", "block", "broken"),
    [
        ("python", 'def f():\n    """Some words."""\n\n', "def g(:\n    x = 'open\n\n"),
        ("javascript", "test('Some words', () => {});\n\n", "if (a.\n\n"),
        ("rust", "/// Some words.\nfn f() {}\n\n", "fn g() { let x =\n\n"),
        ("c", "/* Some words. */\nint f() {}\n\n", "int g( {\n\n"),
    ],
)
def test_edit_near_syntax_error_reparses_only_adjacent_sections(name, block, broken):
    parse, parsed_texts = find_format(language=name), []
    blocks = BlockList(lambda text: parsed_texts.append(text) or parse(text))
    blocks.update(block * 200 + broken + block * 200)
    blocks.update(block * 200 + broken.replace("(", "(b") + block * 200)
    assert sum(map(len, parsed_texts[1:])) < 10 * len(block)
