"""The GM's acts, in words."""

import msgspec

from fogline_rules.plain import Edit, RemoveUnit
from fogline_rules.plain._rolls import spell_faces
from fogline_server._battle import log


def deed(entry: log.Entry) -> str:
    """What an entry that the GM asked for did. Chat is no act, and gives no words."""
    match entry:
        case log.Edited():
            title = f" “{entry.title}”" if entry.title else ""
            return f"{entry.occasion.replace('-', ' ')}{title}: {'; '.join(map(_edit, entry.edits))}"
        case log.DiceFixed():
            return f"fixed dice: {', '.join(spell_faces(entry.dice)) or 'none'}"
        case log.Undone():
            return f"undo, with {'fresh' if entry.fresh_dice else 'the same'} dice"
        case log.Resolved():
            return "resolved the turn"
        case log.Ended():
            return f"ended the battle, won by {', '.join(entry.winners) or 'nobody'}"
        case log.Exported():
            return "exported the record, and with it the seed"
        case log.SceneOpened():
            return "had the flash point played"
        case log.FlashPointOpened():
            return f"opened a flash point on {entry.a} and {entry.b}"
        case log.SeatSet():
            return " ".join(f"seat {entry.seat}: {entry.to} {entry.name}".split())
        case log.DeadlineSet():
            return f"set the deadline to {' '.join(entry.every.split())}"
        case log.Extended():
            return f"extended the turn by {entry.seconds:,.0f}s"
        case log.Spoke():
            return ""
    # So that no kind of act, now or to come, can go unlisted.
    own = [name for name in entry.__struct_fields__ if name not in log.Outcome.__struct_fields__]
    details = ", ".join(f"{name} {' '.join(str(getattr(entry, name)).split())}" for name in own)
    return str(entry.__struct_config__.tag).replace("-", " ") + (f": {details}" if details else "")


def _edit(edit: Edit) -> str:
    if isinstance(edit, RemoveUnit):
        return " ".join(f"{'march home' if edit.home else 'remove'} {edit.id}".split())
    values = msgspec.to_builtins(edit).values()
    return " ".join(" ".join((v if isinstance(v, str) else msgspec.json.encode(v).decode()).split()) for v in values)
