"""These tests drive real editors, so they run only with `-m editors`. `.ci/install-editors` installs them."""

import shutil
from pathlib import Path

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.editors)


@pytest.fixture(scope="session")
def find_program():
    """A program's path. A missing one fails the test, since a skip would pass unseen."""

    def find(name):
        return shutil.which(name) or pytest.fail(
            f"{name} is not on PATH: see .ci/install-editors", pytrace=False
        )

    return find
