"""Appends words and dismissals to a project's files."""

import errno
from pathlib import Path

from meant.project.fs.text_file import Undo, append_line
from meant.project.paths import IGNORE_FILENAME, WORDS_FILENAME, get_user_words_path
from meant.project.vocabulary.dismissals import Dismissal, format_dismissal
from meant.project.vocabulary.word_list import parse_word_list


class VocabularyWriter:
    """Each method returns a function that undoes its change, and raises OSError if it cannot write."""

    def __init__(self, root: Path | None) -> None:
        self._root = root

    def add_word(self, word: str, user: bool = False) -> Undo:
        """Add `word` to the project's word list or, if `user` is true, to the user's own."""
        if parse_word_list(word) != [word]:
            raise ValueError(f"A word list cannot hold {word!r}")
        return append_line(get_user_words_path() if user else self._get_root() / WORDS_FILENAME, word)

    def ignore_word(self, path: Path, word: str) -> Undo:
        """Dismiss every finding for `word` in the file at `path`."""
        return self._add_dismissal(path, Dismissal(word))

    def ignore_in_context(
        self, path: Path, word: str, before: str, after: str, phrase: str | None = None
    ) -> Undo:
        """Dismiss the findings for `word` between the words `before` and `after`, and within `phrase` if given."""
        return self._add_dismissal(path, Dismissal(word, before, after, phrase))

    def _add_dismissal(self, path: Path, dismissal: Dismissal) -> Undo:
        root = self._get_root()
        return append_line(root / IGNORE_FILENAME, format_dismissal(root, path, dismissal))

    def _get_root(self) -> Path:
        if self._root is None:
            raise OSError(errno.ENOENT, "The document is in no project")
        return self._root
