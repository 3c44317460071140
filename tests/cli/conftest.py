import io
import json
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

from meant.cli.main import main


class Result(NamedTuple):
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode().replace("\r\n", "\n")

    @property
    def findings(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def paths(self):
        return [Path(finding["path"]).as_posix() for finding in self.findings]

    @property
    def words(self):
        return [finding["word"] for finding in self.findings]


@pytest.fixture
def root(tree, monkeypatch):
    """The empty working directory of the command."""
    for name in ("NO_COLOR", "FORCE_COLOR", "GITHUB_ACTIONS", "GITHUB_WORKSPACE", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tree({}))
    return tree({})


@pytest.fixture
def meant(root, monkeypatch, capsysbinary):
    """Runs the command in this process, so that the model is loaded only once."""

    def run(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main(args)
        except SystemExit as system_exit:
            status = system_exit.code
        out, err = capsysbinary.readouterr()
        return Result(status, out, err.decode().replace("\r\n", "\n"))

    return run


@pytest.fixture
def git(root):
    """Runs git in the command's directory, which becomes a repository with the branch `main`."""
    if not shutil.which("git"):
        pytest.skip("needs git")

    def run(*args, stdin=None):
        settings = ["user.name=Test", "user.email=test@example.invalid", "core.autocrlf=false"]
        options = [part for setting in settings for part in ("-c", setting)]
        subprocess.run(["git", *options, *args], input=stdin, check=True, capture_output=True)

    run("init", "--initial-branch=main")
    return run


@pytest.fixture
def check(meant):
    return partial(meant, "check")
