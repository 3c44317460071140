"""The client capabilities that change the server's behaviour."""

from dataclasses import dataclass
from typing import Any, Self, get_args

from lsprotocol import types

from meant.text import Encoding


@dataclass(frozen=True, slots=True)
class ClientCapabilities:
    encoding: Encoding = "utf-16"
    supports_action_literals: bool = False
    supports_apply_edit: bool = False
    supports_versioned_edits: bool = False
    supports_markdown: bool = False
    supports_progress: bool = False
    supports_configuration: bool = False
    supports_file_watchers: bool = False
    supports_hover_registration: bool = False
    supports_completion_registration: bool = False
    supports_unchecked_languages: bool = False
    """The VS Code extension takes a notification in place of the message about a missing language pack."""
    is_neovim: bool = False

    @classmethod
    def from_params(cls, params: types.InitializeParams) -> Self:
        def get_capability(path: str) -> Any:
            value: object = params.capabilities
            for key in path.split("."):
                value = getattr(value, key, None)
            return value

        encodings = [
            getattr(encoding, "value", encoding)
            for encoding in get_capability("general.position_encodings") or ()
        ]
        experimental = params.capabilities.experimental
        return cls(
            encoding=next((encoding for encoding in encodings if encoding in get_args(Encoding)), "utf-16"),
            supports_action_literals=bool(
                get_capability("text_document.code_action.code_action_literal_support")
            ),
            supports_apply_edit=bool(get_capability("workspace.apply_edit")),
            supports_versioned_edits=bool(get_capability("workspace.workspace_edit.document_changes")),
            supports_markdown=types.MarkupKind.Markdown
            in (get_capability("text_document.hover.content_format") or ()),
            supports_progress=bool(get_capability("window.work_done_progress")),
            supports_configuration=bool(get_capability("workspace.configuration")),
            supports_file_watchers=bool(
                get_capability("workspace.did_change_watched_files.dynamic_registration")
            ),
            supports_hover_registration=bool(get_capability("text_document.hover.dynamic_registration")),
            supports_completion_registration=bool(
                get_capability("text_document.completion.dynamic_registration")
            ),
            supports_unchecked_languages=isinstance(experimental, dict)
            and "meantUncheckedLanguages" in experimental,
            is_neovim=getattr(params.client_info, "name", "") == "Neovim",
        )
