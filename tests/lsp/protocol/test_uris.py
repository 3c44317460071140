from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from meant.lsp.protocol.uris import to_path


@pytest.mark.parametrize(
    ("uri", "kind", "path"),
    [
        ("file:///c%3A/My%20Notes/a.md", PureWindowsPath, r"C:\My Notes\a.md"),
        ("file:///C:/notes/100%25.md", PureWindowsPath, r"C:\notes\100%.md"),
        ("file://server/share/a.md", PureWindowsPath, r"\\server\share\a.md"),
        ("file://wsl%24/Debian/a.md", PureWindowsPath, r"\\wsl$\Debian\a.md"),
        ("file:///Users/me/Caf%C3%A9%20%231/a;b+c.md", PurePosixPath, "/Users/me/Café #1/a;b+c.md"),
        ("file://localhost/Users/me/a.md", PurePosixPath, "/Users/me/a.md"),
        ("file:/home/a.md", PurePosixPath, "/home/a.md"),
        ("file:///c:/a.md", PurePosixPath, "/c:/a.md"),
        ("file:///caf%E9.md", PurePosixPath, "/caf\udce9.md"),
        ("vscode-notebook-cell://remote/home/a.ipynb#W0s%3D", PurePosixPath, "/home/a.ipynb"),
        ("vscode-notebook-cell:Untitled-1.ipynb#W0s", PurePosixPath, None),
        ("untitled:/home/a.md", PurePosixPath, None),
        ("file://", PurePosixPath, None),
    ],
)
def test_to_path(uri, kind, path):
    assert to_path(uri, kind) == (path and kind(path))


def test_a_path_of_this_system_round_trips_through_its_uri(tmp_path):
    path = tmp_path / "Café #1" / "100%.md"
    assert to_path(path.as_uri(), Path) == path
