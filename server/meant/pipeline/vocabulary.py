"""The vocabulary indexes of the projects that a run or an editor session touches."""

from pathlib import Path

from meant.checker import Finding
from meant.pipeline.cache import get_cache_path
from meant.pipeline.cache_key import PROGRAM_HASH
from meant.project.index.file_vocabulary import FileVocabulary
from meant.project.index.resolution import resolve_project_queries
from meant.project.index.vocabulary_index import VocabularyIndex
from meant.project.project import Project


class VocabularyIndexes:
    """Only one thread may use it at a time."""

    def __init__(self, *, is_persistent: bool = True) -> None:
        self._directory = get_cache_path().with_name("vocabulary") if is_persistent else None
        self._indexes: dict[Path, VocabularyIndex] = {}

    def get_index(self, root: Path) -> VocabularyIndex:
        """Return the index of the project at `root`. Its `revision` is 0 until it has been updated."""
        if root not in self._indexes:
            self._indexes[root] = VocabularyIndex(root, self._directory, PROGRAM_HASH)
        return self._indexes[root]

    def resolve_findings(self, findings: list[Finding], path: Path | None, project: Project) -> list[Finding]:
        """Return the file's `findings` with their project queries resolved. An index is updated on first use."""
        if not (project.vocabulary_root and any(finding.project_query for finding in findings)):
            return findings
        index = self.get_index(project.vocabulary_root)
        if not index.revision:
            index.update()
        return resolve_project_queries(findings, FileVocabulary(index, path))

    def close(self) -> None:
        """Close the indexes. The next use opens and updates them again."""
        indexes, self._indexes = self._indexes, {}
        for index in indexes.values():
            index.close()
