"""Decides which fixes are safe to apply automatically: for `--fix`, fix-all and `certain_only`."""

from meant.autofix.decision import find_autofix_blockers, mark_safe_fixes

__all__ = ["find_autofix_blockers", "mark_safe_fixes"]
