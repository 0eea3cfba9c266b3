"""Errors that are the user's to mend. Any other exception is a fault of ours."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """Input that cannot be taken. The message names the cause and, where there is one, the mend."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append that suggests the nearest known word, or nothing if none is near."""
    near = get_close_matches(word.lower(), sorted(known), n=1)
    return f" Did you mean `{near[0]}`?" if near else ""
