"""Messages to the user that are not findings. Each is sent once, and again only if it was resolved meanwhile."""

from collections.abc import Collection, Iterable

from meant.lsp.protocol.client import Client, format_message
from meant.lsp.state.buffer import Buffer, BufferResult
from meant.lsp.state.config_diagnostics import build_config_diagnostics
from meant.lsp.state.diagnostics import describe_missing_diagnostics
from meant.project.project import Project, format_unsupported_warning
from meant_langmodel import AVAILABLE_PACKS, format_install_hint

UNCHECKED_LANGUAGES = "meant/uncheckedLanguages"


class Notices:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._project_problems: Collection[str] = ()
        self._buffer_problems: dict[Buffer, set[str]] = {}
        self._unchecked_languages: set[str] = set()

    def update_projects(self, projects: Iterable[Project]) -> None:
        """Report the configuration problems of `projects`, which must be all those in use."""
        is_error_by_problem = {
            problem: problem in project.errors for project in set(projects) for problem in project.problems
        }
        for problem, is_error in is_error_by_problem.items():
            if problem not in self._project_problems:
                # Most users of another checker have some key that Meant does not support, so those are only logged.
                (self._client.show_message if is_error else self._client.log_message)(problem)
        self._project_problems = is_error_by_problem
        errors = [problem for problem, is_error in is_error_by_problem.items() if is_error]
        self._client.publisher.publish_config_errors(
            build_config_diagnostics(errors, self._client.capabilities.encoding)
        )

    def update_buffer(self, buffer: Buffer, result: BufferResult) -> None:
        directives = result.unsupported_directives
        warning = format_unsupported_warning(buffer.name, directives) if directives else None
        error = describe_missing_diagnostics(buffer, result)
        for problem, send in ((warning, self._client.log_message), (error, self._client.show_message)):
            if problem and not any(problem in sent for sent in self._buffer_problems.values()):
                send(problem)
        self._buffer_problems[buffer] = set(filter(None, (warning, error)))
        self._report_unchecked_languages(buffer, result.unchecked_languages)

    def remove_buffer(self, buffer: Buffer) -> None:
        self._buffer_problems.pop(buffer, None)

    def _report_unchecked_languages(self, buffer: Buffer, codes: Collection[str]) -> None:
        new_codes = sorted(set(codes) - self._unchecked_languages)
        self._unchecked_languages.update(new_codes)
        # Without a pack there is nothing for the user to install.
        if other_codes := [code for code in new_codes if code not in AVAILABLE_PACKS]:
            self._client.log_message(f"{buffer.name}: there is no model for {', '.join(other_codes)}")
        if not (pack_codes := [code for code in new_codes if code in AVAILABLE_PACKS]):
            return
        names = " and ".join(AVAILABLE_PACKS[code] for code in pack_codes)
        hint = format_install_hint(*sorted(self._unchecked_languages.intersection(AVAILABLE_PACKS)))
        message = (
            f"The {names} text in {buffer.name} is not checked, because its language pack is missing. {hint}"
        )
        if self._client.capabilities.supports_unchecked_languages:
            self._client.send_notification(
                UNCHECKED_LANGUAGES, {"languages": pack_codes, "message": format_message(message)}
            )
        else:
            self._client.show_message(message)
