"""Users' text is only ever text."""

import json
import re
import unicodedata

from fogline_rules.plain._errors import Refusal

# Terminal escapes, C1 and bidi controls, line separators and lone surrogates. Tabs and newlines are harmless.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def has_controls(text: str) -> bool:
    """Whether text holds a character that could steer a terminal or reorder a line."""
    return _CONTROLS.search(text) is not None


def printable(text: str) -> str:
    """The text without such characters."""
    return _CONTROLS.sub("", text)


def decode_text(data: bytes, file_name: str) -> str:
    """A file's text, whatever its encoding and line ends."""
    try:
        # It goes by the BOM, or by where the zero bytes are. Guessing by statistics misreads short files.
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise Refusal(f"{file_name} is not a text file. Save it as UTF-8 text.")
    # An accent can be saved apart from its letter, and would then split an id in two.
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
