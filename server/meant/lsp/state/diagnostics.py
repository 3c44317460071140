"""Converts findings to LSP diagnostics."""

from bisect import bisect_left

from lsprotocol import types

from meant.checker import Finding
from meant.lsp.protocol.client import Client
from meant.lsp.protocol.publisher import Diagnostic
from meant.lsp.state.buffer import Buffer, BufferResult

SOURCE = "meant"
MAX_DIAGNOSTICS = 1000
"""For one document. Editors slow down past this, and VS Code drops the rest silently."""
_SEVERITY_VALUES = {level.name.lower(): level.value for level in types.DiagnosticSeverity}


def build_diagnostics(client: Client, buffer: Buffer, result: BufferResult) -> list[Diagnostic]:
    """Return the diagnostics to publish. If there are too many, they are those around the last edit."""
    findings = result.visible_findings
    edit_index = bisect_left(findings, buffer.last_edit_offset, key=lambda finding: finding.start)
    first_index = max(0, min(edit_index - MAX_DIAGNOSTICS // 2, len(findings) - MAX_DIAGNOSTICS))
    severity = result.project.settings.severity
    shown_findings = findings[first_index : first_index + MAX_DIAGNOSTICS]
    get_position, encoding = result.document.get_position, client.capabilities.encoding

    def build_range(finding: Finding) -> dict[str, dict[str, int]]:
        line, column = get_position(finding.start, encoding)
        start, word = {"line": line, "character": column}, finding.word
        if word.isascii() and word.isprintable():  # Each character is then one column wide, in any encoding.
            column += len(word)
        else:
            line, column = get_position(finding.end, encoding)
        return {"start": start, "end": {"line": line, "character": column}}

    return [
        {
            "range": build_range(finding),
            "message": finding.message,
            "severity": _SEVERITY_VALUES[severity[finding.code]],
            "code": finding.code,
            "source": SOURCE,
        }
        for finding in shown_findings
    ]


def describe_missing_diagnostics(buffer: Buffer, result: BufferResult) -> str | None:
    """Return a message that says why some findings are not shown, or None if all are."""
    if len(result.findings) > MAX_DIAGNOSTICS:
        return f"{buffer.name} has more findings than the {MAX_DIAGNOSTICS:,} shown. `meant check` lists them all."
    return result.error
