"""Writes the message table into docs/protocol.md."""

import struct

from ocubench_protocol.messages import KINDS
from tests.benchmarks.publish import publish, table

TYPES = {"B": "u8", "H": "u16", "I": "u32", "i": "i32"}


def described(field):
    """With its range, unless that is all that an unsigned type holds."""
    name = f"`{field.name}` {TYPES[field.code]}{f'[{field.count}]' * (field.count > 1)}"
    whole = (field.low, field.high) == (0, 256 ** struct.calcsize(f"<{field.code}") - 1)
    return name if whole else f"{name} ({field.low}..{field.high})"


def message_table():
    rows = []
    for kind in KINDS:
        fields = [described(field) for field in kind.fields]
        fields += [f"`{kind.blob}` bytes"] * bool(kind.blob)
        rows.append((f"0x{kind.code:02X}", kind.name, kind.reply, ", ".join(fields)))
    return table(("Code", "Message", "Reply", "Fields, in order"), rows)


if __name__ == "__main__":
    publish("protocol.md", "messages", message_table())
