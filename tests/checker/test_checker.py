import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meant.autofix import mark_safe_fixes
from meant.checker import SIZE_LIMIT, Checker, Options, TooLargeError, apply_fixes, check, compile_pattern
from meant.formats.markdown import commonmark
from meant.formats.registry import find_format

MARK = re.compile(r"«(.*?)(?:→(.*?))?»")


@pytest.fixture
def expect(model):
    """«typed→fix» marks each finding and, if given, the source of its first fix. There must be no others."""

    def expect(marked, language="markdown", **options):
        text = MARK.sub(r"\1", marked)
        findings = check(text, find_format(language=language), model, Options(**options))
        marks = list(MARK.finditer(marked))
        starts = [len(MARK.sub(r"\1", marked[: mark.start()])) for mark in marks]
        assert [(finding.start, finding.word) for finding in findings] == list(
            zip(starts, (mark[1] for mark in marks), strict=True)
        )
        for finding, mark in zip(findings, marks, strict=True):
            assert mark[2] is None or finding.suggestions[0].text == mark[2]
        return findings

    return expect


@pytest.mark.parametrize(
    "marked",
    [
        "«Three→There» is a boy on the roof.",
        "> *«Three→There»*\n> is [a boy](u) on\n> the roof.",
        "\ufeff# We «recieve→receive» it\r\n\r\n🚀 We «recieve» it.\r\n",
        "> We walked to the\n> «the →»house.",
        "We `recieve` it from https://a.b/recieve and /usr/recieve today.",
    ],
)
def test_prose(expect, marked):
    expect(marked)


@pytest.mark.parametrize(
    ("off", "on"),
    [
        ("meant: off", "meant: on"),
        ("cSpell:disable", "CSPELL: enable"),
        ("spell-checker: disable", "spellchecker:enable"),
        ("LTeX: enabled=false", "LTeX: language=en-US enabled=true"),
        ("vale off", "vale on"),
    ],
)
@pytest.mark.parametrize(
    ("language", "comment", "line"),
    [
        ("markdown", "<!-- {} -->", "{}"),
        ("html", "<!--{}-->", "<p>{}</p>"),
        ("mdx", "{{/* {} */}}", "{}"),
        ("plain", "{}", "{}"),
        ("commit", "# {}", "{}"),
        ("python", "# {}", "# {}"),
    ],
)
def test_off_and_on(expect, off, on, language, comment, line):
    flagged_line, suppressed_line = line.format("We «recieve» the mail."), line.format("We recieve the mail.")
    off, on = comment.format(off), comment.format(on)
    expect(
        "\n\n".join([flagged_line, off, suppressed_line, on, flagged_line, off, suppressed_line]), language
    )


@pytest.mark.parametrize(
    "marked",
    [
        "We «recieve» it.\nWe recieve it. <!-- meant: ignore-line -->\nWe «recieve» it.",
        "We «recieve» it.\r\nWe recieve it. <!-- cspell:disable-line -->\r\nWe «recieve» it.",
        "<!-- meant: ignore-next-line -->\nWe recieve it.\nWe «recieve» it.",
        "<!-- cspell:disable-next-line -->\n\nWe recieve it.\nWe «recieve» it.",
        "We recieve it «definately».\n\n<!-- meant: words recieve -->",
        "<!-- cspell:ignore definately,recieve; qzx -->\nWe definately recieve it.",
        "We «recieve» it.\n\n<!-- harper:ignore -->\nWe recieve\nand recieve it.\n\nWe «recieve» it.",
        "We recieve it.\n<!-- spellcheck: ignore -->\n\nWe «recieve» it.",
        "We recieve it\nnow. <!-- harper:ignore -->\n\nWe «recieve» it.",
        "Write `<!-- meant: off -->` there.\n\n```\n<!-- meant: off -->\n```\nWe «recieve» it.",
        "<!-- This is what I meant: off -->\nWe «recieve» it.",
        "<!-- cspell:disable-lines -->\n\nWe «recieve» it.",
    ],
)
def test_directives(expect, marked):
    expect(marked)


def test_harper_skips_its_comment(expect):
    expect("# We recieve the mail.\n# harper:ignore\n\nx = 1\n# We «recieve» the mail.\n", "python")


def test_dialect(expect):
    text = "The «color→colour» of the `color` is a «Color→Colour»."
    assert {finding.code for finding in expect(text, dialect="en-GB")} == {"dialect"}
    expect("The color and the colour.")
    expect("The color of the colors.", dialect="en-GB", words=frozenset({"color"}))


def test_forbidden_words(expect):
    forbidden = {("utilize", "use"), ("simply", None), ("master branch", "main branch"), ("Github", "GitHub")}
    text = "«Utilize→Use» the «master branch→main branch» on «Github→GitHub», not `simply`, GitHub. «Simply»."
    findings = expect(text, forbidden=frozenset(forbidden), words=frozenset({"simply", "GitHub"}))
    assert {(finding.code, finding.certain) for finding in findings} == {("forbidden-word", False)}
    assert findings[-1].suggestions == ()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_ignore_patterns(expect, line_end):
    text = "🚀\n\nWe «recieve» it.\n\nNote: we recieve it.\n\nBEGIN\nWe recieve it.\nEND\nWe «recieve» it.\n"
    expect(text.replace("\n", line_end), ignore=(r"^Note:.*it\.$", r"(?s)BEGIN\n.*?END", "x*"))


def test_cspell_forbid_and_include_directives(expect):
    expect("We «utilize→use» it «simply».\n\n<!-- cspell:forbid simply, utilize->use -->")
    expect("<!-- cspell:includeRegExp /^Note:.*/m -->\n\nWe recieve it.\n\nNote: we «recieve» it.")


def test_a_pattern_that_needs_backtracking_is_rejected():
    with pytest.raises(ValueError, match=r"invalid perl operator: \(\?="):
        compile_pattern("a(?=b)")


def test_switches_for_comments_strings_and_names(expect):
    source = '# We {} the mail.\ndef {}_x():\n    return "We {} the mail."\n'
    for index, switch in enumerate(["comments", "names", "strings"]):
        words = ["«recieve»", "«definately»", "«recieve»"]
        words[index] = words[index].strip("«»")
        expect(source.format(*words), "python", **{switch: False})


def test_only_prose_and_comments_are_autofixable(expect):
    def list_safe_flags(marked_source, format):
        findings = expect(marked_source, format)
        return [finding.certain for finding in mark_safe_fixes(findings, "", format)]

    source = (
        '# We «recieve» the mail.\ndef «definately→definitely»_x():\n    return "We «recieve» the mail."\n'
    )
    assert list_safe_flags(source, "python") == [True, False, False]
    source = "We «recieve» the mail. We «re**ci**eve» the mail. See [how we «recieve» mail]."
    assert list_safe_flags(source, "markdown") == [True, False, False]


def test_a_misspelled_identifier_is_not_an_accepted_word(expect):
    expect("def «recieve»(): pass\n", "python")
    expect("def recieve(): pass\n", "python", words=frozenset({"recieve"}))


def test_a_misspelled_identifier_is_not_accepted_in_comments(expect):
    expect("# We «recieve» the quuxifier.\n«recieve» = quuxifier\n", "python")


def test_sentences_can_be_scored_by_the_caller(model):
    texts = ["We recieve it. All is well.", "All is well. It is definately late."]
    checkers = [Checker(commonmark.parse) for _ in texts]
    for checker, text in zip(checkers, texts, strict=True):
        checker.update(text, model, Options())
    assert checkers[0].get_pending_sentences() == {model: ["We recieve it.", "All is well."]}
    pooled = [sentence for checker in checkers for sentence in checker.get_pending_sentences()[model]]
    error_sites = dict(zip(pooled, model.score_sentences(pooled), strict=True))
    for checker, text in zip(checkers, texts, strict=True):
        checker.add_scored_sentences(model, error_sites)
        assert checker.get_pending_sentences() == {}
        assert not checker.score_pending()
        assert checker.get_findings() == check(text, commonmark.parse, model)


@pytest.mark.parametrize("ending", ["", "broken("])
def test_an_identifier_is_reported_at_its_first_occurrence(expect, ending):
    expect(f"def «recieve»(): pass\n\nrecieve()\n\nrecieve()\n{ending}", "python")


def test_a_finding_has_its_adjacent_words(expect):
    (finding,) = expect("Now, *We*\n«recieve» [Mail](u).")
    assert (finding.before, finding.typed, finding.after) == ("we", "recieve", "mail")
    assert finding.message == 'Did you mean "receive" instead of "recieve"?'


def test_the_size_limit(model):
    with pytest.raises(TooLargeError, match="the limit is 20,000,000"):
        check("a" * (SIZE_LIMIT + 1), commonmark.parse, model)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("One. Two *and*\nthr|ee", "Two and thr"),
        ("One and |", "One and "),
        ("One *and* |", "One and "),
        ("One and |\ntwo", "One and "),
        ("It ended. |", ""),
        ("One `co|de`", None),
        ("One [a](ht|tp)", None),
        ("One\n\n```\nco|de\n```", None),
    ],
)
def test_completion_context(model, marked, expected):
    checker = Checker(commonmark.parse)
    checker.update(marked.replace("|", ""), model, Options())
    assert checker.get_completion_context(marked.index("|")) == expected


def test_partial_findings_are_final_and_the_latest_edit_is_scored_first(model):
    text = "".join(f"We recieve letter {number}.\n\n" for number in range(400))
    checker, options = Checker(commonmark.parse), Options(fast=True)
    checker.update(text, model, options)
    assert checker.score_pending(100)
    first = checker.get_findings()
    assert 0 < len(first) < 400
    assert first == check(text, commonmark.parse, model, options)[: len(first)]
    checker.update(text + "It is definately late.", model, options)
    assert checker.score_pending(100)
    assert checker.get_findings()[-1].word == "definately"


def test_a_distant_edit_updates_the_word_counts(model):
    text = "The quuxifier is ready to ship.\n\n" + "All is well.\n\n" * 20
    checker, results = Checker(commonmark.parse), []
    for ending in ("", "Use a quuxifier. We like that quuxifier.", ""):
        checker.update(text + ending, model, Options())
        checker.score_pending()
        results.append(checker.get_findings())
        assert results[-1] == check(text + ending, commonmark.parse, model)
    assert results[0] == results[2] != results[1][:1]


def test_a_high_typo_rate_raises_the_probability_of_other_errors(model):
    text, typos = "Three is a boy on the roof.\n\n", "We recieve a seperate adress, wich occured definately."
    checker, probabilities = Checker(commonmark.parse), []
    for ending in ("", "We recieve it.", typos, typos + "\n\nAll is well." * 1000, ""):
        checker.update(text + ending, model, Options())
        checker.score_pending()
        assert checker.get_findings() == check(text + ending, commonmark.parse, model)
        probabilities.append(checker.get_findings()[0].probability)
    alone, with_one, with_many, in_a_long_text, rechecked = probabilities
    assert alone == rechecked <= with_one < with_many > in_a_long_text


FRAGMENTS = [
    *[
        "We recieve it. ",
        "Three is a boy on the roof. ",
        "It is the ",
        "A seperate adress occured. ",
        "the ",
        "color ",
        "Zorvath ",
        "café ",
        "🚀 ",
    ],
    *["\n", "\n\n", "\n\n", "\n\n", "\r\n", "> ", "- ", "# ", "*", "`", "```\n", "<b>", "&amp;", "[a](b) "],
    *["<!-- meant: off -->", "<!-- meant: on -->", "<!-- meant: words recieve -->", "<!-- harper:ignore -->"],
    "<!-- cspell:forbid boy -->",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), min_size=15, max_size=40).map("".join)
OPTIONS = st.sampled_from(
    [Options(), Options(dialect="en-GB"), Options(fast=True, words=frozenset({"recieve"}))]
)
EDITS = st.tuples(st.integers(0, 400), st.integers(0, 12), st.sampled_from(["", *FRAGMENTS]), st.booleans())


@settings(max_examples=40)
@given(
    st.sampled_from(["markdown", "markdown", "plain", "html"]),
    TEXTS,
    st.lists(st.tuples(EDITS, OPTIONS), max_size=6),
)
def test_the_incremental_result_equals_a_fresh_check(model, language, text, edits):
    parse, options = find_format(language=language), Options()
    checker = Checker(parse)
    checker.update(text, model, options)
    for (offset, length, inserted_text, should_score), options in edits:
        if should_score:
            checker.score_pending()
            checker.get_findings()
        offset %= len(text) + 1
        text = text[:offset] + inserted_text + text[offset + length :]
        checker.update(text, model, options)
    while checker.score_pending():
        pass
    assert checker.get_findings() == check(text, parse, model, options)


@settings(max_examples=40)
@given(st.sampled_from(["markdown", "mdx", "plain", "html", "commit"]), TEXTS)
def test_the_first_fix_clears_its_finding_and_changes_nothing_else(model, language, text):
    parse = find_format(language=language)
    for finding in check(text, parse, model):
        assert text[finding.start : finding.end] == finding.word
        for fix in finding.suggestions[:1]:
            fixed = apply_fixes(text, [(finding, fix)])
            assert re.sub(r"[\w'’ ]", "", fixed) == re.sub(r"[\w'’ ]", "", text)
            assert fixed.startswith(text[: finding.start]) and fixed.endswith(text[finding.end :])
            if finding.code == "misspelling":
                rechecked = check(fixed, parse, model)
                assert not any(
                    other.start == finding.start and other.code == finding.code for other in rechecked
                )
