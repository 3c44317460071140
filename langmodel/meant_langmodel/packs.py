"""The prebuilt models: the bundled English model and each installed language pack."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

ENGLISH_MODEL_PATH = Path(__file__).parent / "data"
AVAILABLE_PACKS = {"de": "German", "fr": "French", "es": "Spanish"}
"""The name of each language that has a pack, by code."""
_ENTRY_POINTS = "meant.languages"


@cache
def get_installed_models() -> Mapping[str, Path]:
    """Return the directory of each prebuilt model by language code, without opening any model.

    A pack is a package with its model in `data/`, and an entry point named after the language code.
    """
    from importlib.metadata import entry_points  # Slow to import.

    packs = {
        entry_point.name: Path(entry_point.load().__path__[0], "data")
        for entry_point in entry_points(group=_ENTRY_POINTS)
    }
    return {**dict(sorted(packs.items())), "en": ENGLISH_MODEL_PATH}


def format_install_hint(*codes: str) -> str:
    """Return the sentences that tell the user how to get a model for each of the languages `codes`.

    `uv tool install` replaces the whole environment, so the command also names the packs that are installed.
    """
    sentences = []
    if available := AVAILABLE_PACKS.keys() & codes:
        packs = sorted(available | (AVAILABLE_PACKS.keys() & get_installed_models().keys()))
        options = " ".join(f"--with ./langmodel/languages/{code}" for code in packs)
        pronoun = "them" if len(available) > 1 else "it"
        sentences.append(f"Install {pronoun} from a clone of Meant: uv tool install . {options}")
    if unavailable := sorted(set(codes) - available):
        subject = "it" if len(set(codes)) == 1 else ", ".join(unavailable)
        sentences.insert(0, f"Train a model for {subject} with `meant model train`.")
    return " ".join(sentences)
