"""A model directory: arrays, text and JSON files listed in a manifest. Opening one never executes code."""

import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meant_langmodel import packs

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT_VERSION = 4
_MANIFEST = "model.json"


class ModelError(Exception):
    """A model cannot be opened or built. The message is suitable for users."""


def map_fields_to_keys(fields: Mapping[str, Any], stored_keys: Mapping[str, str]) -> dict[str, Any]:
    """Return `fields` as a JSON object to store. `stored_keys` has the key of each field that is not stored by name."""
    return {stored_keys.get(name, name): value for name, value in fields.items()}


def map_keys_to_fields(stored: Mapping[str, Any], stored_keys: Mapping[str, str]) -> dict[str, Any]:
    """The inverse of `map_fields_to_keys`."""
    return map_fields_to_keys(stored, {key: name for name, key in stored_keys.items()})


@dataclass
class ModelStore:
    """Reads and writes a model's files by name."""

    path: Path
    manifest: dict[str, Any] = field(default_factory=dict)
    """The model's metadata: "format", "language", "passes" and "extends"."""
    files: dict[str, Path | bytes] = field(default_factory=dict)
    """By file name. An installed model's files are paths, and are memory-mapped.

    A user's model is held in memory, so that training can replace its directory while a server is using it.
    """

    def read_array(self, name: str) -> "NDArray[Any]":
        import numpy as np  # Not at the top: the command imports ModelError even for --help.

        file = self.files[f"{name}.npy"]
        if isinstance(file, Path):
            return np.asarray(np.load(file, mmap_mode="r", allow_pickle=False))
        return np.asarray(np.load(BytesIO(file), allow_pickle=False))

    def read_bytes(self, filename: str) -> bytes:
        file = self.files[filename]
        return file.read_bytes() if isinstance(file, Path) else file

    def get_path(self, filename: str) -> Path:
        """Return the path of `filename`, for a library that opens the file itself."""
        file = self.files[filename]
        return file if isinstance(file, Path) else self.path / filename

    def read_lines(self, name: str) -> list[str]:
        return self.read_bytes(f"{name}.txt").decode().split("\n")

    def read_json(self, name: str) -> Any:
        return json.loads(self.read_bytes(f"{name}.json"))

    def has_file(self, filename: str) -> bool:
        return filename in self.files

    def inherit_files(self, other: "ModelStore", prefixes: Iterable[str]) -> None:
        """Add each file of `other` that starts with one of `prefixes` and is missing from this store."""
        prefix_tuple = tuple(prefixes)
        self.files = {
            name: file for name, file in other.files.items() if name.startswith(prefix_tuple)
        } | self.files

    def add_file(self, filename: str) -> Path:
        """Register `filename`, and return the path to write it to."""
        self.files[filename] = path = self.path / filename
        return path

    def write_array(self, name: str, array: "NDArray[Any]") -> None:
        import numpy as np

        np.save(self.add_file(f"{name}.npy"), array, allow_pickle=False)

    def write_lines(self, name: str, lines: Iterable[str]) -> None:
        self.add_file(f"{name}.txt").write_bytes("\n".join(lines).encode())

    def write_json(self, name: str, value: object) -> None:
        text = json.dumps(value, ensure_ascii=False, indent=0, separators=(",", ":"))
        self.add_file(f"{name}.json").write_bytes(text.encode())

    def copy_from(self, other: "ModelStore") -> None:
        for name in other.files:
            self.add_file(name).write_bytes(other.read_bytes(name))


def compute_fingerprint(path: Path | None = None) -> str:
    """Return a hash that differs between any two models that could give different results.

    It covers the manifest at `path` (by default the English model's), which has each file's checksum, and the
    English manifest, since other models inherit its files. Raises ModelError.
    """
    return _hash_manifest(_read_manifest(path or packs.ENGLISH_MODEL_PATH))


def _hash_manifest(manifest: bytes) -> str:
    return blake2b(manifest + _read_manifest(packs.ENGLISH_MODEL_PATH), digest_size=12).hexdigest()


def _read_manifest(path: Path) -> bytes:
    if not (path / _MANIFEST).is_file():
        raise ModelError(f"{path} is not a model: it has no {_MANIFEST}")
    with wrap_read_errors(path):
        return (path / _MANIFEST).read_bytes()


def open_store(path: Path) -> ModelStore:
    """Open the model at `path` without migrating it. Raises ModelError if it is missing, newer, incomplete or
    corrupt.
    """
    manifest_bytes = _read_manifest(path)
    with wrap_read_errors(path):
        store = ModelStore(
            path, {**json.loads(manifest_bytes), "fingerprint": _hash_manifest(manifest_bytes)}
        )
        if store.manifest["format"] > FORMAT_VERSION:
            raise ModelError(
                f"the model in {path} has format {store.manifest['format']}, "
                f"and this version of Meant reads up to {FORMAT_VERSION}: upgrade Meant"
            )
        # The installer has verified its files, and reading them all would slow every start.
        is_installed = path == packs.ENGLISH_MODEL_PATH or path in packs.get_installed_models().values()
        for name, (size, checksum) in store.manifest.pop("files").items():
            file = path / Path(name).name
            store.files[name] = file if is_installed else file.read_bytes()
            if file.stat().st_size != size or not (
                is_installed or zlib.crc32(store.read_bytes(name)) == checksum
            ):
                raise ValueError(f"{name} has changed since it was written")
    return store


@contextmanager
def wrap_read_errors(path: Path) -> Iterator[None]:
    """Convert any exception from reading the model at `path` into a ModelError."""
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, AttributeError, EOFError) as error:
        raise ModelError(f"the model in {path} is damaged: {error}") from error


def _list_model_files(path: Path) -> set[str]:
    """Return the names of the manifest in `path` and of the files that it lists. Empty if there is no manifest."""
    try:
        return {_MANIFEST, *json.loads((path / _MANIFEST).read_bytes())["files"]}
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _replace_model(path: Path, new_directory: Path) -> None:
    """Move `new_directory` to `path`. Only the old model's own files are deleted; others stay in `path`."""
    if not path.is_dir():
        new_directory.rename(path)
        return
    # Not in a temporary directory, whose cleanup after a failure would delete the user's files.
    old_directory = path.rename(path.with_name(f"{path.name}.old-{os.urandom(4).hex()}"))
    new_directory.rename(path)
    model_files = _list_model_files(old_directory)
    for entry in old_directory.iterdir():
        if entry.name in model_files:
            entry.unlink()
        elif not os.path.lexists(path / entry.name):
            entry.rename(path / entry.name)
    try:
        old_directory.rmdir()
    except OSError:
        raise ModelError(
            f"wrote {path}; files added there during training with conflicting names are in {old_directory}"
        ) from None


@contextmanager
def create_store(path: Path) -> Iterator[ModelStore]:
    """Yield an empty store, which replaces the directory `path` only after it has been written completely."""
    path = path.resolve()
    if path.exists() and not {entry.name for entry in path.iterdir()} <= _list_model_files(path):
        raise ModelError(f"{path} holds files that are not a model's: choose an empty or new directory")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name}-", dir=path.parent) as temporary_directory:
        store = ModelStore(Path(temporary_directory, "new"), {"format": FORMAT_VERSION})
        store.path.mkdir()
        yield store
        files = {
            file.name: (file.stat().st_size, zlib.crc32(file.read_bytes()))
            for file in sorted(store.path.iterdir())
        }
        (store.path / _MANIFEST).write_bytes(
            json.dumps({**store.manifest, "files": files}, indent=1).encode()
        )
        _replace_model(path, store.path)
