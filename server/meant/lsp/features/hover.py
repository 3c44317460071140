"""Explains a finding: each hypothesis, with its probability, its error type and its meaning."""

import asyncio
import re
from contextlib import suppress

from lsprotocol import types

from meant.autofix import find_autofix_blockers
from meant.checker import Finding
from meant.checker.explanation import EXPLANATION_HEADING, Hypothesis, list_hypotheses
from meant.lsp.session import Session
from meant.lsp.state.buffer import Buffer, BufferResult
from meant.lsp.state.scheduler import CheckError

_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$:@]")


async def get_hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    if not (buffer := session.buffers.get(params.text_document.uri)):
        return None
    client, document = session.client, buffer.document
    explanation = await explain_finding(
        session, buffer, client.to_offset(document, params.position), client.capabilities.supports_markdown
    )
    if not explanation:
        return None
    finding, text = explanation
    kind = types.MarkupKind.Markdown if client.capabilities.supports_markdown else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, text), client.to_range(document, finding.start, finding.end))


async def explain_finding(
    session: Session, buffer: Buffer, offset: int, markdown: bool
) -> tuple[Finding, str] | None:
    """Return the finding at an offset, if there is one, with the text that says why it was made."""
    result = await session.wait_for_result(buffer)
    if not (result and (findings := result.get_findings_in_range(offset, offset))):
        return None
    finding, model = findings[-1], None
    if finding.code == "wrong-word":
        with suppress(CheckError):  # It is reported with the diagnostics.
            model = await session.scheduler.query_checker(
                buffer, lambda checker: checker.get_model_at(finding.start)
            )
    lines = [_format_hypothesis(hypothesis, markdown) for hypothesis in list_hypotheses(finding, model)]
    text = "\n".join([EXPLANATION_HEADING, *lines]) if lines else _escape_text(finding.message, markdown)
    if finding.code == "misspelling" and (blocker := await _find_autofix_blocker(buffer, result, finding)):
        text += f"\n\nFix on save skips this, because {_escape_text(blocker, markdown)}."
    return finding, text


async def _find_autofix_blocker(buffer: Buffer, result: BufferResult, finding: Finding) -> str | None:
    if not (result.is_complete and finding in result.findings):
        return None
    blockers = await asyncio.to_thread(
        find_autofix_blockers,
        result.findings,
        result.document.text,
        buffer.format or "",
        buffer.path,
        result.project,
        uses_baseline=True,
    )
    return blockers[result.findings.index(finding)]


def _escape_text(text: str, markdown: bool) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split())) if markdown else text


def _format_hypothesis(hypothesis: Hypothesis, markdown: bool) -> str:
    if hypothesis.words is None:
        return f"- another word: {hypothesis.formatted_percent}"
    bold = "**" if markdown else ""
    words, note, meaning = (
        _escape_text(part or "", markdown) for part in (hypothesis.words, hypothesis.note, hypothesis.meaning)
    )
    return f"- {bold}{words}{bold}: {hypothesis.formatted_percent} ({note})" + (
        f" — {meaning}" if meaning else ""
    )
