"""The window and the command line. No statistics are computed here."""

from typing import Any

__all__ = ["save_figure", "save_report", "show"]


def __getattr__(name: str) -> Any:
    """They are loaded when first used, since the program must tune NumPy before that is loaded."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("fourfold_app.api"), name)
