"""The command's additions to the pipeline: `--strict`, `--since`, the baseline, and edits."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from meant.pipeline.cache import ResultCache
from meant.pipeline.errors import format_error
from meant.pipeline.files import CheckedFile, Pipeline
from meant.project.baseline import Baseline
from meant.project.fs.text_file import rewrite_text_file
from meant.project.workspace import Workspace

if TYPE_CHECKING:
    from meant.project.git.changes import GitChanges


class FileProcessor(Pipeline):
    """Keeps each file's findings consistent with its text, its settings and the command's options."""

    def __init__(
        self,
        workspace: Workspace,
        cache: ResultCache,
        baseline: Baseline,
        changes: "GitChanges | None",
        strict: bool,
        *,
        may_edit: bool,
    ) -> None:
        super().__init__(cache, keeps_scores=may_edit)
        self.workspace = workspace
        self.baseline = baseline
        self._changes = changes
        self._strict = strict

    def recheck_file(self, file: CheckedFile) -> None:
        """Update the findings of `file` after a change to its text or to the project's word lists."""
        file.project = self.workspace.get_project(file.path)
        self.load_cached_result(file)
        if file.job:
            self.store_result(file, *self.runner.run([file.job]))

    def edit_file(self, file: CheckedFile, text: str, fix_count: int) -> None:
        """Write `text` to `file` and recheck it. If this raises OSError, nothing has changed."""
        if not file.is_stdin:
            rewrite_text_file(Path(file.name), file.source, text)
        file.source = replace(file.source, text=text)
        file.fixed_count += fix_count
        self.recheck_file(file)

    def fix_file(self, file: CheckedFile) -> None:
        """Apply the safe fixes to `file`."""
        if fix_count := sum(finding.certain for finding in file.findings):
            try:
                self.edit_file(file, file.apply_autofixes(), fix_count)
            except OSError as error:
                file.error = format_error(error, file.name)

    def filter_findings(self, file: CheckedFile) -> None:
        super().filter_findings(file)
        path, severity = file.path, file.project.settings.severity
        findings = [finding for finding in file.findings if self._strict or severity[finding.code] != "hint"]
        if self.baseline.errors:
            findings = [replace(finding, certain=False) for finding in findings]
        file.findings = findings
        if not (findings and path):
            return
        try:
            unchanged, changed = (
                self._changes.partition_findings(path, file.source.text, findings)
                if self._changes
                else ([], findings)
            )
        except OSError as error:
            file.findings, file.error = [], format_error(error, file.name)
            return
        # The findings on unchanged lines come first, so that they consume the baseline's entries.
        new_ids = set(map(id, self.baseline.filter_new_findings(path, file.source.text, unchanged + changed)))
        file.findings = [finding for finding in changed if id(finding) in new_ids]
        file.baselined_count = len(changed) - len(file.findings)
