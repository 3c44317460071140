"""Code actions, built from the findings in the present text and never from what the editor sends back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lsprotocol import types

from meant.autofix import mark_safe_fixes
from meant.checker import Finding
from meant.checker.fixes.edits import Fix, build_edits
from meant.checker.messages import describe_fix
from meant.lsp.features.execute_command import (
    ADD_WORD,
    ADD_WORDS,
    APPLY_EDIT,
    EXPLAIN,
    IGNORE_WORD,
    KEEP_WORDING,
)
from meant.lsp.features.inbound_links import DocumentEdits, InboundLinks
from meant.lsp.protocol.client import Client
from meant.lsp.session import Session
from meant.lsp.state.buffer import Buffer, BufferResult
from meant.lsp.state.diagnostics import SOURCE
from meant.project.vocabulary.dismissals import get_dismissal_options
from meant.project.vocabulary.unknown_words import list_addable_words
from meant.text import format_count
from meant_langmodel import fold_word

QUICK_FIX = "quickfix"
FIX_ALL = "source.fixAll.meant"

_MAX_FINDINGS_PER_MENU = 10
"""In one menu, when a selection covers many."""


async def get_code_actions(
    session: Session, params: types.CodeActionParams
) -> Sequence[types.CodeAction | types.Command]:
    requested_kinds = [f"{getattr(kind, 'value', kind)}." for kind in params.context.only or ()]
    wants_quick_fix, wants_fix_all = (
        not requested_kinds or f"{kind}.".startswith(tuple(requested_kinds)) for kind in (QUICK_FIX, FIX_ALL)
    )
    buffer = session.buffers.get(params.text_document.uri)
    if not (buffer and (wants_quick_fix or wants_fix_all)):
        return []
    if not (result := await session.wait_for_result(buffer, require_complete=not wants_quick_fix)):
        return []
    builder = _ActionBuilder(
        session.client,
        buffer,
        result,
        [diagnostic for diagnostic in params.context.diagnostics if diagnostic.source == SOURCE],
    )
    start, end = session.client.to_span(result.document, params.range)
    selected = result.get_findings_in_range(start, end)[:_MAX_FINDINGS_PER_MENU]
    findings = (selected or builder.find_nearest_finding(start)) if wants_quick_fix else []
    # "Change all" may reach a heading from a finding elsewhere.
    words = {fold_word(finding.typed) for finding in findings}
    heading_fixes = [
        (finding, suggestion)
        for finding in result.findings
        if finding.role == "heading" and fold_word(finding.typed) in words
        for suggestion in finding.suggestions[:1]
    ]
    builder.inbound_links = await InboundLinks.find(session, buffer, result.document.text, heading_fixes)
    actions = [
        action
        for finding in findings
        for action in builder.build_fixes(finding, includes_word=len(selected) != 1)
    ]
    actions += (action for finding in findings for action in builder.build_dismissals(finding))
    actions += builder.build_add_all(findings)
    if len(findings) == 1 and not session.capability_registry.has_hover(buffer):
        actions.append(builder.build_explanation(findings[0]))
    # Fix-all reads the whole text, and a client requests actions automatically on each cursor move.
    is_user_invoked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    if wants_fix_all and result.is_complete and (requested_kinds or (findings and is_user_invoked)):
        actions += builder.build_fix_all()
    return (
        actions
        if session.client.capabilities.supports_action_literals
        else list(builder.convert_to_commands(actions))
    )


def _get_replacement_key(finding: Finding) -> tuple[str, str] | None:
    """Return the typed text and its best fix, by which "Change all" groups findings. Unflagged uses stay.

    Identifiers are left out, because renaming some uses of one would break the code.
    """
    if finding.suggestions and finding.kind != "identifier":
        return fold_word(finding.typed), fold_word(finding.suggestions[0].label)
    return None


@dataclass
class _ActionBuilder:
    client: Client
    buffer: Buffer
    result: BufferResult
    context_diagnostics: list[types.Diagnostic]
    inbound_links: InboundLinks = field(default_factory=InboundLinks)

    def find_nearest_finding(self, cursor: int) -> list[Finding]:
        """Return the nearest finding that the editor sent a diagnostic for. Some send the cursor's whole line."""
        spans = {
            self.client.to_span(self.result.document, diagnostic.range)
            for diagnostic in self.context_diagnostics
        }
        findings = (
            finding for finding in self.result.visible_findings if (finding.start, finding.end) in spans
        )
        return sorted(findings, key=lambda finding: max(finding.start - cursor, cursor - finding.end))[:1]

    def build_fixes(self, finding: Finding, includes_word: bool) -> Iterator[types.CodeAction]:
        """With `includes_word`, each title names the word, because the cursor does not identify it."""
        subject = f' "{finding.typed}"'
        for rank, suggestion in enumerate(finding.suggestions):
            title = describe_fix(finding, suggestion)
            action = self._build_quick_fix(
                title if includes_word else title.replace(f"Change{subject}", "Change", 1), finding
            )
            self._set_edit(action, [(finding, suggestion)])
            # An editor may apply a preferred fix without showing it.
            action.is_preferred = rank == 0 and finding.kind != "identifier"
            yield action
        if self.result.is_complete and (key := _get_replacement_key(finding)):
            fixes = [
                (other, other.suggestions[0])
                for other in self.result.findings
                if _get_replacement_key(other) == key
            ]
            if len(fixes) > 1:
                title = f'Change all {len(fixes)}{subject if includes_word else ""} to "{finding.suggestions[0].label}"'
                yield self._set_edit(self._build_quick_fix(title, finding), fixes)

    def build_dismissals(self, finding: Finding) -> Iterator[types.CodeAction]:
        for kind, title, (word, before, after, phrase) in get_dismissal_options(
            finding, in_project=bool(self.result.project.root)
        ):
            if kind == "keep":
                yield self._build_command(
                    title, finding, KEEP_WORDING, word=word, before=before, after=after, phrase=phrase
                )
            elif kind == "ignore":
                yield self._build_command(title, finding, IGNORE_WORD, word=word)
            else:
                yield self._build_command(title, finding, ADD_WORD, word=word, user=kind == "user-word")

    def build_add_all(self, selected: list[Finding]) -> Iterator[types.CodeAction]:
        """Yield the action that adds all of the file's unknown words, if one is `selected` and there are several."""
        finding = next((finding for finding in selected if finding.code == "unknown-word"), None)
        if finding and self.result.is_complete and self.result.project.root:
            words = list_addable_words(self.result.visible_findings)
            if len(words) > 1:
                title = f"Add all {len(words)} unknown words in this file to the project's words"
                yield self._build_command(title, finding, ADD_WORDS, words=words)

    def build_explanation(self, finding: Finding) -> types.CodeAction:
        """Return an action that shows the hover's text, for a buffer in which hover is not registered."""
        return self._build_command(
            f'Say why "{finding.typed}" is flagged', finding, EXPLAIN, offset=finding.start
        )

    def build_fix_all(self) -> Iterator[types.CodeAction]:
        buffer, result = self.buffer, self.result
        findings = mark_safe_fixes(
            result.findings,
            result.document.text,
            buffer.format or "",
            buffer.path,
            result.project,
            uses_baseline=True,
        )
        if fixes := [(other, other.suggestions[0]) for other in findings if other.certain]:
            title = f"Fix the nearly certain misspellings ({len(fixes)})"
            yield self._set_edit(types.CodeAction(title, kind=FIX_ALL), fixes)

    def convert_to_commands(self, actions: list[types.CodeAction]) -> Iterator[types.Command]:
        """Yield the actions as bare commands, for an editor that takes no code action literals."""
        for action in actions:
            if action.command:
                yield action.command
            elif self.client.capabilities.supports_apply_edit:
                argument = {"uri": self.buffer.uri, "version": self.result.version, "edit": action.edit}
                yield types.Command(action.title, APPLY_EDIT, arguments=[argument])

    def _build_quick_fix(self, title: str, finding: Finding) -> types.CodeAction:
        finding_range = self.client.to_range(self.result.document, finding.start, finding.end)
        resolved = [
            diagnostic for diagnostic in self.context_diagnostics if diagnostic.range == finding_range
        ]
        return types.CodeAction(title, kind=QUICK_FIX, diagnostics=resolved or None)

    def _build_command(
        self, title: str, finding: Finding, command: str, **argument: object
    ) -> types.CodeAction:
        action = self._build_quick_fix(title, finding)
        action.command = types.Command(title, command, arguments=[{"uri": self.buffer.uri, **argument}])
        return action

    def _set_edit(self, action: types.CodeAction, fixes: Sequence[Fix]) -> types.CodeAction:
        """Give `action` the edit that applies `fixes`. Its title then says if other documents change too."""
        document, uri = self.result.document, self.buffer.uri
        documents = {
            uri: DocumentEdits(uri, self.result.version, document, build_edits(document.text, fixes))
        }
        for links in self.inbound_links.iter_edits(fixes):
            own_edits = documents[uri].edits if links.uri == uri else []
            documents[links.uri] = links._replace(edits=sorted([*own_edits, *links.edits]))
        if len(documents) > 1:
            action.title += f" and update links in {format_count(len(documents) - 1, 'other document')}"
        changes = {
            uri: [
                types.TextEdit(self.client.to_range(document, start, end), text) for start, end, text in edits
            ]
            for uri, _, document, edits in documents.values()
        }
        if not self.client.capabilities.supports_versioned_edits:
            action.edit = types.WorkspaceEdit(changes=changes)
            return action
        action.edit = types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(
                    types.OptionalVersionedTextDocumentIdentifier(uri, version), changes[uri]
                )
                for uri, version, *_ in documents.values()
            ]
        )
        return action
