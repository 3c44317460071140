"""Finds and updates the links from a project's files to a heading whose title a fix changes."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from meant.checker.fixes.references import normalise_name
from meant.checker.fixes.source_edit import SourceEdit
from meant.project.fs.text_file import read_text_file
from meant.project.walk import walk_files
from meant.project.workspace import Workspace

_DOCUMENT_SUFFIXES = (
    ".md", ".markdown", ".mdx", ".qmd", ".rmd", ".rst", ".adoc", ".asciidoc", ".org", ".txt",
    ".html", ".htm", ".vue", ".svelte", ".astro", ".ipynb",
)  # fmt: skip
_PATH = r"""[^\s()<>"'`\[\]\#|\\]{1,500}+"""
_LINK = re.compile(
    rf"""\[\[file:(?P<org_path>[^\[\]\r\n:]++)::\*(?P<org>[^\[\]\r\n]++)
      | \[\[(?P<wiki_path>[^\[\]|\#\r\n]++)\#(?P<wiki>[^\[\]|\#\r\n]++)
      | :ref:`(?:[^`<>]{{1,999}}+<)?(?:(?P<sphinx_path>[\w./-]++):)?(?P<sphinx>[^`<>]{{1,999}}+)
      | (?<![^\s(<"'])(?:xref:|link:)?(?P<url_path>{_PATH})\#(?P<url>[\w%-]++)""",
    re.VERBOSE,
)
_REPOSITORY_URL = re.compile(r"/(?:blob|src/branch|src)/(?:main|master|trunk|HEAD)/(.+)")
"""A file on the default branch at GitHub, GitLab or the like. A link to a tag or a commit must stay as it is."""


def read_linking_files(
    workspace: Workspace, target: Path, old_names: Collection[str], open_texts: Mapping[Path, str]
) -> dict[Path, str]:
    """Return the text of each document in the project of `target` that contains one of `old_names`.

    `open_texts` holds unsaved texts, which take precedence. Outside a project, only siblings are searched.
    """
    root = workspace.get_project(target).root
    paths = walk_files(workspace, root) if root else target.parent.glob("*")
    needles = {*old_names, *(quote(name).casefold() for name in old_names)}
    texts = {}
    for path in paths:
        if isinstance(path, Path) and path.suffix.lower() in _DOCUMENT_SUFFIXES and not path.is_symlink():
            with suppress(OSError):  # A check of that file reports why it cannot be read.
                text = open_texts[path] if path in open_texts else read_text_file(path).text
                folded_text = text.casefold()
                if any(needle in folded_text for needle in needles):
                    texts[path] = text
    return texts


def build_link_edits(
    text: str, path: Path, target: Path, root: Path | None, renames: Mapping[str, str]
) -> Iterator[SourceEdit]:
    """Yield the edits to `text`, the content of `path`, that follow the `renames` of headings in `target`."""
    base = root or target.parent
    if not (path.is_relative_to(base) and target.is_relative_to(base)):
        return
    page, target_page = (file.relative_to(base).as_posix() for file in (path, target))
    for link in _LINK.finditer(text):
        syntax = link.lastgroup or ""
        new_name, link_path = renames.get(normalise_name(unquote(link[syntax]))), link[f"{syntax}_path"]
        if not new_name:
            continue
        if syntax == "sphinx" and not link_path:  # The labels that Sphinx derives from titles are global.
            is_match = path != target and target.suffix == ".rst"
        else:
            # Sphinx and wikis name a document from the top of their own tree.
            is_match = _is_link_to("/" * (syntax in ("sphinx", "wiki")) + link_path, page, target_page)
        if is_match:
            yield SourceEdit(*link.span(syntax), new_name)


def _is_link_to(link: str, page: str, target_page: str) -> bool:
    """Return whether `link`, which is in `page`, leads to `target_page`. Pages are relative to the root."""
    if "://" in link:
        repository_path = _REPOSITORY_URL.search(link)
        return bool(repository_path and unquote(repository_path[1]) == target_page)
    link_path, target_route = unquote(link.lstrip("/").partition("?")[0]), _get_route(target_page)
    if link.startswith("/"):  # The root of a site is some directory of the project.
        route = _get_route(link_path)
        return target_route == route or (route != "." and target_route.endswith(f"/{route}"))
    # A site may serve `a.md` as `a/`, and a link that names no source file may be relative to that.
    bases = [posixpath.dirname(page)] + [_get_route(page)] * (not PurePosixPath(link_path).suffix)
    return any(_get_route(posixpath.join(base, link_path)) == target_route for base in bases)


def _get_route(page: str) -> str:
    """Return the path of `page` as a site serves it: without an extension, and with an index as its directory."""
    path = PurePosixPath(posixpath.normpath(page))
    path = path.with_suffix("") if path.suffix.lower() in _DOCUMENT_SUFFIXES else path
    return str(path.parent if path.name.lower() in ("index", "_index", "readme") else path)
