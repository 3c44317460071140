"""Reads SCOWL and cspell's lists of software terms."""

import gzip
from pathlib import Path

_DEFAULT_SIZE = 60
_SUBJECTS = (
    *("software-terms", "python", "node", "typescript", "fullstack", "golang", "rust", "shell", "git", "k8s"),
    *("docker", "sql", "filetypes", "html", "css", "npm", "aws", "data-science"),
)


def load_scowl(directory: Path, *lists: str, max_size: int = _DEFAULT_SIZE) -> set[str]:
    return {
        word
        for name in lists
        for path in directory.glob(f"{name}-*")
        if int(path.suffix[1:]) <= max_size
        for word in path.read_text(encoding="utf-8").split()
    }


def load_software_terms(cspell: Path) -> set[str]:
    """`cspell` is the node_modules/@cspell directory of an installed cspell."""
    terms: set[str] = set()
    for subject in _SUBJECTS:
        paths = list((cspell / f"dict-{subject}").rglob("*.txt*"))
        if not paths:
            raise FileNotFoundError(f"{cspell} holds no dict-{subject}")
        for path in paths:
            data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            terms.update(filter(str.isalpha, data.decode().splitlines()))
    return terms
