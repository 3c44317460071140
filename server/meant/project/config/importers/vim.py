"""The spell files in which Vim and Neovim keep a user's words."""

import os
import re
import sys
from pathlib import Path

from meant.project.config.importers.values import create_language_layer
from meant.project.config.layer import ConfigLayer
from meant.project.fs.file_cache import FileCache, expand_home
from meant.project.vocabulary.word_list import parse_word_list

FILENAME_PATTERN = r".+\.add"

_LANGUAGE = re.compile(r"([a-z]{2}(?:_[a-z]{2})?)\.[\w-]+\.add", re.IGNORECASE)


def parse_spell_file(file_cache: FileCache, path: Path, text: str) -> ConfigLayer:
    """Parse a spell file. A name such as `de.utf-8.add` gives its language, and `word/!` marks a wrong word."""
    language = match[1] if (match := _LANGUAGE.fullmatch(path.name)) else "en"
    lines = [entry.partition("/") for entry in parse_word_list(text)]
    layer = create_language_layer(language, [word for word, _, flags in lines if word and "!" not in flags])
    layer.word_list_paths.append(path)
    for word, _, flags in lines:
        if "!" in flags and language.lower().startswith("en"):
            layer.forbid_word(word)
    return layer


def get_user_directories() -> list[Path]:
    """Return the default spell file directories of Vim and Neovim."""
    home = expand_home("~")
    if sys.platform == "win32":
        config = data = Path(os.environ.get("LOCALAPPDATA") or home / "AppData" / "Local")
        data_name = "nvim-data"
    else:
        config, data, data_name = home / ".config", home / ".local" / "share", "nvim"
    config = Path(os.environ.get("XDG_CONFIG_HOME") or config)
    data = Path(os.environ.get("XDG_DATA_HOME") or data)
    runtime_directories = (
        home / ".vim",
        home / "vimfiles",
        config / "vim",
        config / "nvim",
        data / data_name / "site",
    )
    return [directory / "spell" for directory in runtime_directories]
