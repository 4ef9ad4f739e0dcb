"""What can go wrong. Every message names the cause and the way out."""

from collections.abc import Iterable


class DorobethError(Exception):
    """The base of every error raised on purpose. `option` is the one to blame, if one is."""

    def __init__(self, message: str, *, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


class OptionError(DorobethError, ValueError, TypeError):
    """An option is unknown, out of range or at odds with another."""


class SourceError(DorobethError):
    """A file is missing, empty, damaged or ambiguous, or cannot be written."""


class NoTextError(SourceError):
    """The documents hold no word to learn."""


class ImpossibleError(DorobethError):
    """The model cannot make what was asked for."""


class ExhaustedError(ImpossibleError):
    """Fewer results exist than were asked for. `results` holds those made so far."""

    def __init__(self, message: str, *, results: list[str] | None = None) -> None:
        super().__init__(message, option="n")
        self.results = results or []


def suggestion(name: str, known: Iterable[str], otherwise: str) -> str:
    """The way out after an unknown name: the nearest known one, if any is near."""
    from difflib import get_close_matches

    close = get_close_matches(name[:100], [each for each in known if len(each) < 100], 1)
    return f'Did you mean "{close[0]}"?' if close else otherwise
