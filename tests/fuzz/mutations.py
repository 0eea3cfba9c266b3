"""Seeded changes to a sample that mostly keep its syntax, and so reach further than flipped bits do."""

import re

_WORD = re.compile(rb'"[^"\n]{0,80}"|-?[0-9]+(?![\w-])|[\w-]+')
_NUMBERS = [
    b"%d" % n for n in (0, 1, -1, 2, 99, 200, 201, 1001, 10**9, 2**31, 2**53 + 1, 2**63, 10**18, -(10**18), 10**30)
]
_VALUES = [
    *_NUMBERS,
    b"9" * 5000,
    b"1e999",
    b"NaN",
    b"0.5",
    b"true",
    b"null",
    b"[]",
    b"{}",
    b"[[]]",
    b"[0]",
    b'{"a":1}',
]
_TEXTS = [
    *(b"", b" ", b"A1", b"ZZ999", b"A1:ZZ999", b"foe-1", b"foe-0", b"100d1000", b"0d6", b"d2-999999", b"../..", b"-"),
    *(
        rb"\ud800",
        rb"\u0000",
        rb"\u001b[2J",
        b"\0",
        b"\x1b",
        b"\xff",
        b"x" * 300,
        *(c.encode() for c in "İ²٣ß\u202e🙂"),
    ),
]


def mutated(sample, random):
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        sample = random.choice((_word, _word, _word, _word, _line, _bytes))(sample, random)
    return sample


def _word(sample, random):
    words = list(_WORD.finditer(sample))
    if not words:
        return _bytes(sample, random)
    word = random.choice([word for word in words if sample[word.end() : word.end() + 1] != b":"] or words)
    quote = b'"' * word[0].startswith(b'"')
    alike = random.choice(_NUMBERS) if word[0].isdigit() else quote + random.choice(_TEXTS) + quote
    new = random.choice((alike, alike, random.choice(words)[0], random.choice(_VALUES)))
    return sample[: word.start()] + new + sample[word.end() :]


def _line(sample, random):
    lines = sample.split(b"\n")
    at = random.randrange(len(lines))
    lines[at : at + random.randrange(2)] = random.sample(lines, random.randrange(2))
    return b"\n".join(lines)


def _bytes(sample, random):
    at = random.randrange(len(sample) + 1)
    new = random.choice((b"", random.randbytes(1), random.choice(_TEXTS)))
    return sample[:at] + new + sample[at + random.choice((0, 1, 1, 8, len(sample))) :]
