"""Meant: a spell checker that reads context."""

from meant.checker import Finding, Suggestion
from meant.library import Meant
from meant_langmodel import ModelError

__all__ = ["Finding", "Meant", "ModelError", "Suggestion"]
