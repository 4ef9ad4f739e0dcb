"""Tells the user what happened along the way, through the "dorobeth" logger."""

from collections.abc import Callable
from contextvars import ContextVar

# Called with what is being done and the fraction done, if that is known.
on_progress: ContextVar[Callable[[str, float | None], None]] = ContextVar("on_progress")
# Takes the notes in place of the logger.
on_note: ContextVar[Callable[[str], None]] = ContextVar("on_note")


def note(message: str) -> None:
    """Something the user should know about a result that was delivered all the same."""
    if listener := on_note.get(None):
        listener(f"Note: {message}")
    else:
        import logging

        logging.getLogger("dorobeth").warning("Note: %s", message)


def progress(doing: str, fraction: float | None = None) -> None:
    if listener := on_progress.get(None):
        listener(doing, fraction)


def counted(number: int, noun: str) -> str:
    """1 name; 1,000 names."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
