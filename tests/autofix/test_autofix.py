"""Which fixes are applied automatically. A misspelling that is not autofixed must still be reported."""

from pathlib import Path

import pytest

from meant import Meant
from meant.autofix import find_autofix_blockers, mark_safe_fixes
from meant.checker import Options, check
from meant.formats.registry import detect_format_name, find_format
from meant.project.workspace import Workspace

SENTENCE = "We did not recieve the letter.\n"
COMMENT = f"# {SENTENCE}"


@pytest.fixture
def is_fixed(model, tree, monkeypatch):
    """Return a function that writes `files` and says whether "recieve" in the first would be autofixed."""

    def is_fixed(files, *, is_format_explicit=False, cwd="."):
        root = tree(files)
        monkeypatch.chdir(root / cwd)
        (name, text), *_ = files.items()
        format = detect_format_name(Path(name), text=text) or "plain"
        findings = check(text, find_format(language=format), model, Options(fast=True))
        findings = mark_safe_fixes(
            findings,
            text,
            format,
            root / name,
            Workspace(root).get_project(root / name),
            is_format_explicit=is_format_explicit,
        )
        typos = [finding for finding in findings if finding.word.lower() == "recieve" and finding.suggestions]
        assert typos
        return any(finding.certain for finding in typos)

    return is_fixed


RUNNING_PROSE = [
    ("a.md", SENTENCE),
    ("a.md", "Recieve the letter, and read it."),
    ("a.md", 'Say "hello" and it\'s done. The users\' agents recieve the "letter" later.'),
    ("a.md", f"The customer wrote:\n\nHello.\n\n{SENTENCE}"),
    ("a.md", "- You will recieve `mail` (at once)."),
    ("a.md", "**You will recieve a letter.** Then read it."),
    ("a.md", "| Name | Use |\n|-|-|\n| a | How long we wait to recieve the letter |"),
    ("a.txt", f"A title\n=======\n\n{SENTENCE}"),
    ("NOTES", SENTENCE),
    ("a.py", f"{COMMENT}def receive_mail(): ...\n"),
    ("a.py", f"# TODO: {SENTENCE}"),
    ("a.tf", f"x = <<EOT\nit's text\nEOT\n{COMMENT}"),
    ("a.pl", f'my $x = "a";  # It\'s one.\n{COMMENT}'),
    ("a.sql", f"SELECT $$ a $$, $1;\n-- {SENTENCE}"),
    ("a.go", f'package a\n\n// #include <a.h>\nimport "C"\n\n// {SENTENCE}func F() {{}}\n'),
    ("tests/test_mail.py", COMMENT),
    ("tests/README.md", SENTENCE),
    ("docs/license-checks/guide.md", SENTENCE),
]

PROTECTED_TEXT = [
    # Mentioned, not used.
    ("a.md", "We changed recieve in the handler to receive."),
    ("a.md", "The word recieve is in the log."),
    ("a.md", "People often misspell it as recieve in mail."),
    ("a.md", "Set the recieve option to true."),
    ("a.md", "Look out for these: seperate, recieve and occured."),
    ("a.md", "Search for **recieve** in the log."),
    ("a.md", f"Wrong: {SENTENCE}\nRight: {SENTENCE.replace('recieve', 'receive')}"),
    ("a.md", "| Wrong |\n|-|\n| to recieve mail |"),
    ("a.md", "Call `recieve` when you want to recieve the letter."),
    (
        "a.txt",
        f"We talked about it at some length.\nThen we wrote.\nHere it is.\n\n(10:11) Ada: Well,\n{SENTENCE}",
    ),
    ("a.py", f"{COMMENT}def recieve_mail(): ...\n"),
    ("a.py", f"# İİ\n\n{COMMENT}def onRecieveMail(): ...\n"),
    ("recieve-mail.md", SENTENCE),
    ("a.md", "After that the script calls recieve once."),
    ("a.md", "It maps recieve -> take in the end."),
    # Other people's words.
    ("a.md", 'He wrote "Hello. We did not recieve the letter" and left.'),
    ("a.md", "He wrote “we did not recieve the letter” and left."),
    ("a.md", "He wrote 'we didn't recieve the letter' and left."),
    ("a.md", '"Hello.\n\nWe did not recieve the letter," he said.'),
    ("a.md", "The tool prints: could not recieve the letter"),
    ("a.md", "We did not recieve (sic) the letter."),
    ("a.md", "We did not recieve [_sic_] the letter."),
    ("a.md", f"The customer wrote:\n\nHello.\n{SENTENCE}"),
    ("a.md", f"<blockquote>\n\n{SENTENCE}\n</blockquote>"),
    ("a.txt", f"See below for that.\n\n-----Original Message-----\n\nHello to you.\n\n{SENTENCE}"),
    ("a.md", "— We did not recieve the letter, he said."),
    ("a.md", "If you see Error: could not recieve the data, try again."),
    ("a.md", "Text[^1].\n\n[^1]: On how to recieve the mail, 2020."),
    ("a.md", f"> - {SENTENCE}"),
    ("a.txt", f"Hello to you all.\n\n> {SENTENCE}"),
    ("a.py", f"# > {SENTENCE}"),
    ("a.md", "We read How to Recieve Mail last night."),
    ("a.md", "We read _How to recieve mail_ last night."),
    ("a.md", "See [Cannot recieve the mail](https://example.com/1)."),
    ("a.c", f"/* This program is free software. {SENTENCE} */"),
    # Headings and labels.
    ("a.md", "How to recieve the mail\n-----\n"),
    ("a.txt", "How to recieve the mail\n-----\n\nIt is simple to do.\n"),
    ("a.rs", "/// # How to recieve the mail\nfn f() {}\n"),
    ("a.rs", "/// See [how to recieve the mail] for more.\nfn f() {}\n"),
    # What a program reads.
    ("a.tf", f"x = <<-EOT\n  {COMMENT}  EOT\n"),
    ("a.yaml", f"{{{{- if .on }}}}\nx: |\n  {COMMENT}{{{{- end }}}}\n"),
    ("a.nix", f"{{ x = ''\n {COMMENT} ''; }}\n"),
    ("a.ps1", f'$x = @"\n{COMMENT}"@\n'),
    ("a.r", f"x <- 'one\n{COMMENT}'\n"),
    ("Makefile", f"define X\n{COMMENT}endef\n"),
    ("a.sql", f"SELECT $body$\n-- {SENTENCE}$body$;\n"),
    ("a.groovy", f"x = '''\n// {SENTENCE}'''\n"),
    ("a.c", f"// X86-NEXT: {SENTENCE}"),
    ("a.rs", f"fn f() {{}} //~ ERROR {SENTENCE}"),
    ("a.go", f'package a\n\n// {SENTENCE}// #include <a.h>\nimport "C"\n'),
    ("a.txt", "You have {% if we recieve mail %} some of it now.\n"),
    ("a.txt", "1,We did not recieve the letter,2\n"),
    ("a.txt", "we recieve the mail\nthe dog ate it\nthe bird flew off\nit is late now\n"),
    ("a.pl", f"print q!\n{COMMENT}!;\n"),
    ("a.txt", f"error = {SENTENCE}"),
    ("a.txt", f"2024-01-02 10:11:12 {SENTENCE}"),
    ("a.txt", f"id\ttext\n1\t{SENTENCE}"),
    ("README", f"--- a\n+++ b\n@@ -1 +1 @@\n {SENTENCE} And that was all of it.\n"),
    (".env", COMMENT),
    ("a.csv", SENTENCE),
    ("crontab", SENTENCE),
    # Files whose bytes matter.
    ("a.py", f"# This file was automatically generated from a.proto.\n\n{COMMENT}"),
    ("a.md", f"<!-- Do not edit: run make. -->\n\n{SENTENCE}"),
    ("a.js", f"/*!\n * Widget v1.2.3\n */\n\n// {SENTENCE}"),
    ("a.md", "Some text.\n\n" * 300 + f"<!-- BEGIN GENERATED -->\n\n{SENTENCE}"),
    ("a.js", f"// {SENTENCE}\n//# sourceMappingURL=a.js.map\n"),
    ("docs/build/a.html", f"<p>{SENTENCE}</p>"),
    ("contrib/zip/a.py", COMMENT),
    ("a_pb2.py", COMMENT),
    ("a.txt", f"-----BEGIN PGP SIGNED MESSAGE-----\n\n{SENTENCE}"),
    ("LICENSE-MIT.md", SENTENCE),
    ("third_party/lib/a.py", COMMENT),
    ("src/__snapshots__/a.md", SENTENCE),
    ("tests/pages/a.md", SENTENCE),
    ("tests/cases/long_lines.py", COMMENT),
    ("data/reviews.txt", SENTENCE),
    ("app/migrations/0001_initial.py", COMMENT),
    ("db/V2__mail.sql", f"-- {SENTENCE}"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [*((*case, True) for case in RUNNING_PROSE), *((*case, False) for case in PROTECTED_TEXT)],
    ids=lambda value: ascii(value)[:40],
)
def test_only_the_authors_running_prose_is_fixed(is_fixed, name, text, expected, line_end):
    assert is_fixed({name: text.replace("\n", line_end)}) == expected


@pytest.mark.parametrize(
    ("other_files", "expected"),
    [
        ({"lib/a.md.asc": ""}, False),
        ({"lib/a.expected": ""}, False),
        ({"lib/ab.expected": ""}, True),
        ({".gitmodules": '[submodule "lib"]\r\n\tpath = lib\r\n'}, False),
        ({".git/HEAD": "", "lib/.git": "gitdir: ../.git/modules/lib\n"}, False),
        ({".gitattributes": "lib/** linguist-vendored\n"}, False),
        (
            {
                ".gitattributes": "*.md linguist-generated\n",
                "lib/.gitattributes": "a.md -linguist-generated\n",
            },
            True,
        ),
        ({"meant.toml": "dialect = en-GB\n"}, False),
    ],
)
def test_neighbouring_files_can_protect_a_file(is_fixed, other_files, expected):
    assert is_fixed({"lib/a.md": SENTENCE, **other_files}) == expected


@pytest.mark.parametrize(("name", "expected"), [("a.js", False), ("a.d.ts", False), ("a.ts", True)])
def test_a_source_map_marks_the_compilers_output(is_fixed, name, expected):
    assert is_fixed({name: f"// {SENTENCE}", "a.js.map": "{}"}) == expected


def test_a_submodule_is_the_users_own_when_they_work_in_it(is_fixed):
    assert is_fixed({"lib/a.md": SENTENCE, ".git/HEAD": "", "lib/.git": "gitdir: x\n"}, cwd="lib")


def test_a_submodule_is_protected_from_outside_its_parent_too(is_fixed):
    assert not is_fixed({"lib/a.md": SENTENCE, ".git/HEAD": "", "lib/.git": "gitdir: x\n"}, cwd="..")


def test_directories_above_the_repository_are_ignored(is_fixed):
    assert is_fixed({"vendor/mine/a.md": SENTENCE, "vendor/mine/.git/HEAD": ""}, cwd="vendor/mine")


def test_an_explicit_format_allows_autofix(is_fixed):
    assert is_fixed({"a.xyz": SENTENCE}, is_format_explicit=True)


def test_a_form_of_the_texts_own_jargon_is_not_autofixed():
    text = "The server recieves the letter."
    meant = Meant(fast=True)
    assert meant.correct(text, certain_only=True) == text.replace("recieves", "receives")
    assert meant.correct(f"Run `recieve` first. {text}", certain_only=True).endswith(text)


def test_the_library_decides_in_the_same_way():
    meant, rows = Meant(fast=True), f"id,text\n1,one\n\n{SENTENCE}"
    assert meant.correct(rows, certain_only=True) == rows
    assert meant.correct(rows) == rows.replace("recieve", "receive")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SENTENCE, None),
        (f"# {SENTENCE}", "it is in a heading"),
        (f"> {SENTENCE}", "it is in a quotation or in brackets"),
        (f"<!-- Do not edit. -->\n\n{SENTENCE}", "the file is marked as generated, bundled or signed"),
        (
            f"Run `recieve` first. {SENTENCE}",
            "the file also uses this spelling in a name, in code or in a link",
        ),
        ("The the letter came today.", "it is not a well-known misspelling with one certain fix"),
    ],
)
def test_a_blocked_fix_has_a_reason(model, text, expected):
    findings = check(text, find_format(language="markdown"), model, Options(fast=True))
    assert not any(finding.certain for finding in findings)
    assert find_autofix_blockers(findings, text, "markdown") == [expected]


@pytest.mark.parametrize(
    ("name", "template", "expected"),
    [
        ("a.html", "<p>{% blocktrans %}§{% endblocktrans %}</p>", False),
        ("a.html", "<p i18n>§</p>", False),
        ("a.vue", "<template><p v-translate>§</p></template>", False),
        ("a.svelte", "<Trans>§</Trans>", False),
        ("a.mdx", "<CodeBlock>\n\n§\n</CodeBlock>", False),
        ("a.md", "<Translate>\n\n§\n</Translate>", False),
        ("a.html", "{% if a %}<p>§</p>{% endif %}", True),
        ("a.vue", "<template><p>§</p></template>", True),
        ("a.dbk", "<para>§</para>", True),
        ("a.cs", "/// <remarks>\n/// §/// </remarks>\nclass A {}", True),
    ],
)
def test_translation_keys_and_component_children_are_not_fixed(is_fixed, name, template, expected):
    assert is_fixed({name: template.replace("§", SENTENCE)}) == expected
