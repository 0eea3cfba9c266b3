"""The same messages in two encodings, chosen by the websocket's subprotocol."""

from functools import reduce
from operator import or_
from types import ModuleType

import msgspec

from fogline_protocol import _requests as asks
from fogline_protocol._errors import Code, Refused
from fogline_protocol._messages import MESSAGES, Answer, Message
from fogline_protocol._requests import REQUESTS, Count, Request, type_of
from fogline_rules.plain import FixedDice, RemoveUnit, printable

# Nesting that is too deep and text that is not UTF-8 come out as Python's own errors.
_UNREADABLE = (msgspec.DecodeError, RecursionError, UnicodeError)
_LONGEST_COMPLAINT = 200
# Each of these does something else for want of a key: with `winner` for `winners`, a battle would end in a draw.
# So they refuse a key that is not theirs, which the rest pass over.
_EXACT = (
    *(asks.FixDice, asks.End, asks.Undo, asks.PlayFlashPoint, asks.SettleFlashPoint),
    *(asks.Say, asks.StartBattle, asks.Archive, FixedDice, RemoveUnit),
)
_SEARCHED = (*_EXACT, asks.MakeEdits, asks.TurningPoint)
_SENT_WITH_ANY = ("type", "edit", "key", "moment")


class _Head(msgspec.Struct):
    type: str = ""
    id: Count = 0


class Unreadable(Refused):
    """A frame that cannot be taken. `re` is the id that it carried, or 0."""

    def __init__(self, code: Code, message: str, re: int = 0) -> None:
        super().__init__(code, message)
        self.re = re


class Codec:
    """`text` says that its frames go as text, and not as binary."""

    def __init__(self, subprotocol: str, encoding: ModuleType, *, text: bool) -> None:
        self.subprotocol = subprotocol
        self.text = text
        self._encoder = encoding.Encoder()
        self._heads = encoding.Decoder(_Head)
        self._tables = encoding.Decoder(dict[str, msgspec.Raw])
        self._lists = encoding.Decoder(list[msgspec.Raw])
        self._requests = encoding.Decoder(reduce(or_, REQUESTS))
        self._messages = encoding.Decoder(reduce(or_, MESSAGES))

    def encode(self, message: Message | Request[Answer]) -> bytes:
        frame: bytes = self._encoder.encode(message)
        return frame

    def decode_request(self, frame: bytes | str) -> Request[Answer]:
        """Raises `Unreadable`."""
        try:
            request: Request[Answer] = self._requests.decode(_as_bytes(frame))
            if isinstance(request, _SEARCHED):
                self._refuse_stray_keys(_as_bytes(frame), request, "$")
        except _UNREADABLE as fault:
            head = self._head(frame)
            if head.type and head.type not in map(type_of, REQUESTS):
                unknown = f"This server knows no request `{_brief(head.type)}`. It may be older than your client."
                raise Unreadable(Code.UNKNOWN_REQUEST, unknown, head.id) from None
            raise Unreadable(Code.MALFORMED, f"The request cannot be read: {_brief(fault)}.", head.id) from None
        return request

    def decode_message(self, frame: bytes | str) -> Message | None:
        """None for a message of a type that this release does not know. Raises `Unreadable`."""
        try:
            message: Message = self._messages.decode(_as_bytes(frame))
        except _UNREADABLE as fault:
            kind = self._head(frame).type
            if kind and kind not in map(type_of, MESSAGES):
                return None
            raise Unreadable(Code.MALFORMED, f"The server's message cannot be read: {_brief(fault)}.") from None
        return message

    def _refuse_stray_keys(self, sent: bytes | msgspec.Raw, taken: msgspec.Struct, path: str) -> None:
        for key, value in self._tables.decode(sent).items():
            if key not in taken.__struct_fields__:
                if isinstance(taken, _EXACT) and key not in _SENT_WITH_ANY:
                    keys = ", ".join(f"`{name}`" for name in taken.__struct_fields__)
                    raise msgspec.ValidationError(f"`{key[:40]}` is no key of `{path}`, which takes {keys}")
            elif isinstance(inner := getattr(taken, key), FixedDice):
                self._refuse_stray_keys(value, inner, f"{path}.{key}")
            elif key == "edits" and inner:
                for number, (each, edit) in enumerate(zip(self._lists.decode(value), inner, strict=True)):
                    if isinstance(edit, _EXACT):
                        self._refuse_stray_keys(each, edit, f"{path}.{key}[{number}]")

    def _head(self, frame: bytes | str) -> _Head:
        try:
            head: _Head = self._heads.decode(_as_bytes(frame))
        except _UNREADABLE:
            return _Head()
        return head


def _as_bytes(frame: bytes | str) -> bytes:
    return frame.encode() if isinstance(frame, str) else frame


def _brief(quoted: object) -> str:
    return printable(str(quoted)[:_LONGEST_COMPLAINT])


MSGPACK = Codec("fogline.1.msgpack", msgspec.msgpack, text=False)
JSON = Codec("fogline.1.json", msgspec.json, text=True)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
