"""The names and locations of the files in which a user's words and dismissals are stored."""

from pathlib import Path

from platformdirs import user_config_path

WORDS_FILENAME = ".meant-words.txt"
IGNORE_FILENAME = ".meant-ignore"


def get_config_directory() -> Path:
    return user_config_path(roaming=True)


def get_user_words_path() -> Path:
    return get_config_directory() / "meant" / "words.txt"
