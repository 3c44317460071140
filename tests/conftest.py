import os
import tomllib
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from meant.text import normalize_lone_cr
from meant_langmodel.text.tokens import OPAQUE

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

HOME_COUNTER = count()


@pytest.fixture(scope="session")
def model():
    from meant_langmodel.model import Model

    return Model.load()


@pytest.fixture(scope="session")
def pack_paths(tmp_path_factory):
    """The entries for `sys.path` that install the language packs, with the entry points that they declare."""
    site, packs = (
        tmp_path_factory.mktemp("site"),
        sorted(Path(__file__).parents[1].glob("langmodel/languages/*/")),
    )
    for pack in packs:
        project = tomllib.loads((pack / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        [(group, entry_points)] = project["entry-points"].items()
        (dist_info := site / f"{project['name'].replace('-', '_')}-0.dist-info").mkdir()
        (dist_info / "entry_points.txt").write_text(
            "\n".join([f"[{group}]", *map(" = ".join, entry_points.items())])
        )
    return [*map(str, (site, *packs))]


@pytest.fixture(scope="session")
def read():
    """A function that returns a format's paragraphs, with § for opaque spans, and asserts a valid source map."""

    def read(parse, source):
        paragraphs = parse(source).paragraphs
        assert [paragraph.start for paragraph in paragraphs] == sorted(
            paragraph.start for paragraph in paragraphs
        )
        for paragraph in paragraphs:
            next_offsets = [segment[0] for segment in paragraph.segments[1:]] + [len(paragraph.text)]
            min_start = 0
            for (offset, start, end, is_verbatim), next_offset in zip(
                paragraph.segments, next_offsets, strict=True
            ):
                assert offset < next_offset
                assert min_start <= start <= end <= len(source)
                assert not is_verbatim or paragraph.text[offset:next_offset] in (
                    source[start:end],
                    normalize_lone_cr(source)[start:end],
                )
                min_start = end if is_verbatim else start
        return [" ".join(paragraph.text.replace(OPAQUE, "§").split()) for paragraph in paragraphs]

    return read


def build_home_environment(home):
    """Return the variables that redirect the user's directories into `home`, with the same layout on every platform."""
    config, local = home / ".config", home / ".local"
    directories = {
        **dict.fromkeys(("HOME", "USERPROFILE"), home),
        # On Windows, platformdirs asks the system and not APPDATA, unless it is overridden.
        **dict.fromkeys(("XDG_CONFIG_HOME", "APPDATA", "WIN_PD_OVERRIDE_APPDATA"), config),
        **dict.fromkeys(("LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), local),
        "XDG_DATA_HOME": local / "share",
        "XDG_CACHE_HOME": home / ".cache",
        "MEANT_CACHE_DIR": home / ".cache" / "meant",
    }
    return {name: str(directory) for name, directory in directories.items()} | {"GIT_CONFIG_NOSYSTEM": "1"}


@pytest.fixture(scope="session")
def private_environment():
    """A function from a home directory to the environment for a process that outlives one test."""
    return lambda home: os.environ | build_home_environment(home)


@pytest.fixture(autouse=True)
def private_home(request, monkeypatch, tmp_path_factory):
    """Isolate each test from the real user's settings, word lists and cache."""
    # The editors' tests make their own homes, and install with the user's own uv and npm.
    if request.node.get_closest_marker("editors"):
        return
    if "tree" in request.fixturenames:
        home = request.getfixturevalue("tmp_path") / "home"
    else:
        home = tmp_path_factory.getbasetemp() / "homes" / str(next(HOME_COUNTER))
    for name, value in build_home_environment(home).items():
        monkeypatch.setenv(name, value)
    # A git hook that runs the tests points these at the real repository.
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def tree(tmp_path):
    """A function that writes {path: text or bytes} to a directory beside a new home directory, and returns it."""
    root = tmp_path / "work"
    root.mkdir()

    def write_files(files):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return write_files
