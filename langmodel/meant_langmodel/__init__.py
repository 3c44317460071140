"""Words and their probabilities, independent of markup, editors and settings.

This module is the package's facade: the server imports nothing else from it, except to train a model.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# ONNX Runtime stores a device id and starts an uploader as soon as it is imported, unless this is set.
# It is set here so that it precedes every import of ours, and worker processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from meant_langmodel.decision.detection import Correction, Detection, Register, Sensitivity
from meant_langmodel.decision.error_site import ErrorSite
from meant_langmodel.decision.project_terms import TermEvidence, TermWeights, UnknownWord
from meant_langmodel.languages.dialects import Dialect, PackDialect
from meant_langmodel.languages.en.compounds import COMPOUND_HEADS
from meant_langmodel.languages.en.stop_words import AMBIGUOUS_STOP_WORDS, PROSE_STOP_WORDS
from meant_langmodel.languages.variant import Variant, VariantUse, has_inner_capital
from meant_langmodel.packs import (
    AVAILABLE_PACKS,
    ENGLISH_MODEL_PATH,
    format_install_hint,
    get_installed_models,
)
from meant_langmodel.registry import MissingLanguageError, find_pack, get_installed_languages, load_model
from meant_langmodel.storage.model_store import ModelError, compute_fingerprint
from meant_langmodel.text.casing import Case, match_case
from meant_langmodel.text.tokens import OPAQUE, Tokenizer, fold_word, is_word

if TYPE_CHECKING:
    from meant_langmodel.decision.classifier import Classifier
    from meant_langmodel.decision.unknown_words import describe_unknown_word
    from meant_langmodel.document_state import DocumentState
    from meant_langmodel.explain import explain_text, explain_word
    from meant_langmodel.model import Model
    from meant_langmodel.model_info import describe_model
    from meant_langmodel.predict import Score, compute_cross_entropy
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY_EXPORTS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY_EXPORTS[name]}"), name)


_LAZY_EXPORTS = {
    "Classifier": "decision.classifier",
    "DocumentState": "document_state",
    "Model": "model",
    "Score": "predict",
    "compute_cross_entropy": "predict",
    "describe_model": "model_info",
    "describe_unknown_word": "decision.unknown_words",
    "explain_text": "explain",
    "explain_word": "explain",
}
"""The module of each export that needs NumPy, which a run that is answered from the cache does not import."""

__all__ = [
    "AMBIGUOUS_STOP_WORDS",
    "AVAILABLE_PACKS",
    "COMPOUND_HEADS",
    "ENGLISH_MODEL_PATH",
    "OPAQUE",
    "PROSE_STOP_WORDS",
    "Case",
    "Classifier",
    "Correction",
    "Detection",
    "Dialect",
    "DocumentState",
    "ErrorSite",
    "MissingLanguageError",
    "Model",
    "ModelError",
    "PackDialect",
    "Register",
    "Score",
    "Sensitivity",
    "TermEvidence",
    "TermWeights",
    "Tokenizer",
    "UnknownWord",
    "Variant",
    "VariantUse",
    "compute_cross_entropy",
    "compute_fingerprint",
    "describe_model",
    "describe_unknown_word",
    "explain_text",
    "explain_word",
    "find_pack",
    "fold_word",
    "format_install_hint",
    "get_installed_languages",
    "get_installed_models",
    "has_inner_capital",
    "is_word",
    "load_model",
    "match_case",
]
