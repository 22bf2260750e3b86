"""The one error that users see."""

from collections.abc import Iterable


class Refusal(Exception):
    """One line with the place, the cause and the remedy. `detail` may follow it, as a diff does."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


class OutOfTime(Exception):
    """A hook's time is up. It is not a Refusal or an OSError, so that code which catches those lets it pass."""

    def __init__(self) -> None:
        super().__init__("ran out of time")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The remedy for a misspelt name."""
    from difflib import get_close_matches  # Every command loads this module, and hardly any needs it.

    known = sorted(choices)
    if nearest := get_close_matches(word.lower(), known, n=1):
        return f"did you mean '{nearest[0]}'?"
    if not known:
        return "there are none"
    return f"choose from {', '.join(known[:15])}" + (", ..." if len(known) > 15 else "")


def describe(error: Refusal | OSError) -> str:
    if isinstance(error, Refusal):
        return str(error)
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause
