"""Changes an input by its words, or by its values if it is JSON. Changing bytes seldom gets past a pattern."""

import json
import random
import re

from tests.fuzz.inputs import CLOSES, OPENS, as_bytes

_PIECE = re.compile(r"(?s)\d+|[^\W\d]+|.")
_NUMBERS = [*map(str, (0, 1, 2, 12, 13, 24, 29, 31, 32, 59, 60, 366, 1969, 2026, 2027, 9999, 2**31, 2**63)), "9" * 40]
_NUMBERS += ["-1", "00", "0.5", "1e999", "1,000", "²", "½", "٣", "①", "３"]
_MARKS = [*" \n\t\r.,:;!?-+*/\\|'\"`()[]{}<>#@$%&=~_“”’§¶…", "\xa0", "\x1c", "\x85", "\u2028", "\u200b", "\u0301"]
_MARKS += ["İ", "ı", "ſ", "\u212a", "ß", "ǅ", "😀", "\ufffd", "\n\n", "  "]  # the first four match ASCII, ignoring case
_VALUES = [None, True, False, 0, -1, 0.5, 1e308, 2**63, float("nan"), "", " ", "\ud800", "\0", [], {}, [[]], [None]]
_VALUES += ["0001-01-01T00:00+23:00", "9999-12-31T23:59-23:00", "2999-12-31T23:59:59", "2027-03-28T02:30"]


class Mutator:
    def __init__(self, examples, words, mutate_bytes):
        self._examples = [one.decode(errors="surrogateescape") for one in examples]
        self._words, self._mutate_bytes = words, mutate_bytes
        self._values = [holder[key] for one in examples for holder, key in _places(_parsed(one))]

    def __call__(self, data, largest, seed):
        self._random = chance = random.Random(seed)
        if chance.random() < 0.1:
            return self._mutate_bytes(data, largest)
        if chance.random() < 0.2:
            data = chance.choice(self._examples).encode(errors="surrogateescape")
        if places := list(_places(document := _parsed(data))):
            self._change_value(*chance.choice(places))
            return as_bytes(json.dumps(document, ensure_ascii=False))[:largest]
        return self._changed(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")[:largest]

    def _change_value(self, holder, key):
        chance = self._random
        if isinstance(holder[key], str) and chance.random() < 0.6:
            holder[key] = self._changed(holder[key])
        elif chance.random() < 0.1:
            del holder[key]
        else:
            if isinstance(holder, dict) and chance.random() < 0.3:
                key = chance.choice(self._words)
            holder[key] = chance.choice(chance.choice([_VALUES, self._values]))

    def _changed(self, text):
        chance, pieces = self._random, _PIECE.findall(text)
        start = chance.randint(0, len(pieces))
        end = start + chance.choice([0, 0, 1, 1, 2, 3, 6])
        numbers = [place for place, piece in enumerate(pieces) if piece.isdecimal()]
        other = _PIECE.findall(chance.choice(self._examples))
        match chance.choices(range(7), weights=[5, 3, 3, 2, 5, 2, 1])[0]:
            case 0:
                pieces[start:end] = f" {chance.choice(self._words)} "
            case 1:
                pieces[start:end] = chance.choice(_MARKS)
            case 2:
                pieces[(place := chance.choice(numbers or [start])) : place + 1] = chance.choice(_NUMBERS)
            case 3:
                del pieces[start : end + 1]
            case 4:
                pieces[start:end] = [" ", *other[chance.randint(0, len(other)) :][: chance.randint(1, 12)], " "]
            case 5:
                pieces += ["\n\n", *other]
            case 6:
                pieces[start:end] = "".join(pieces[start:end]).upper().replace("I", "İ").replace("S", "ſ")
        return re.sub(r"(?<=\S)  (?=\S)", " ", "".join(pieces))


def swelling(data, chance):
    """With a few of its pieces, or a mark between two, to be repeated."""
    pieces = _PIECE.findall(data.decode(errors="surrogateescape"))
    start = chance.randint(0, len(pieces))
    end = start + chance.choice([0, 0, 1, 2, 2, 3, 4, 6, 8])
    pieces[start:end] = [OPENS, *(pieces[start:end] or chance.choice([*_MARKS, *_NUMBERS[:2], "a"])), CLOSES]
    return "".join(pieces).encode(errors="surrogateescape")


def _parsed(data):
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _places(value):
    """Each list or object inside it, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])
