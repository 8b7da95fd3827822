"""Changes that keep a file well formed enough to get past its parser."""

import csv
import io
import json
import re
from contextlib import suppress
from copy import deepcopy
from zipfile import ZipFile

import atheris
import yaml

NUMBERS = [0, 1, -1, 7, 101, 401, 65_536, 10**6, 10**6 + 1, 2**31, 2**32 - 1, 2**63, -(2**63), 10**30, 10**400]
WORDS = [
    *map(str, NUMBERS),
    *["", " ", "\n", "\0", "\x1b[1m", "\x85", "\ud800", "İ", "ß", "ŉ", "²", "٣", "½", "e\u0301", "−", "1e99", "nan"],
    *["d6", "1000d1000!", "999d6", "2d20kh1", "1d4-9", "3 fire", "9/0", "1.000", "50%", "-", "none", "yes", "party"],
    *["[", "[[]]", "[1]", '[{"value": 1}]', "{}", '"', ",", ";", "(", "@", "@mod", "[[/damage]]", "<p>", "&#xd800;"],
    *[
        "+5 to hit. Hit: 7 (2d6) fire damage",
        "DC 12 Dexterity saving throw",
        "!!set {a}",
        "!!int ",
        "!!binary aa==",
        "*a",
        "&a ",
    ],
    *["grit", "armor-points", "armor-thresholds", "stress-wounds", "typed-damage"],
]
VALUES = [None, True, False, 0.5, 1e308, float("inf"), float("nan"), [], {}, [[]], [None], [{}], *NUMBERS]


def _encoded(text):
    return text.encode(errors="surrogatepass")


def of_bytes(data, dice):
    return atheris.Mutate(data, len(data) + 64)


def _reworded(text, dice):
    """A long run of one piece is what makes a pattern backtrack."""
    pieces = re.findall(r"\d+|[^\W\d]+|.", text, re.DOTALL) or [""]
    at = dice.randrange(len(pieces))
    run = "".join(pieces[at : at + dice.randint(1, 3)])[:10] * dice.choice((*[2] * 12, 30, 30, 120, 120, 5000))
    word = dice.choice(WORDS)
    pieces[at] = dice.choice((word, word, pieces[at] + word, dice.choice(pieces), run))
    return "".join(pieces)


def of_text(data, dice):
    return of_bytes(data, dice) if dice.random() < 0.4 else _encoded(_reworded(data.decode(errors="replace"), dice))


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def _is_short(value):
    return isinstance(value, list) and len(repr(value[:1])) < 150


def _swapped(document, dice):
    places = list(_places(root := [document]))
    (holder, key), (other, other_key) = dice.choice(places), dice.choice(places)
    old, borrowed = holder[key], deepcopy(other[other_key])
    if isinstance(holder, dict) and dice.random() < 0.25:
        name = dice.choice((other_key, _reworded(str(key), dice), f"{key}+", f"{key}_json"))
        holder[name] = holder.pop(key) if dice.random() < 0.5 else borrowed
    else:
        alike = _reworded(old, dice) if isinstance(old, str) else old[:1] * 101 if _is_short(old) else -1
        holder[key] = dice.choice((dice.choice(VALUES), dice.choice(WORDS), borrowed, [old], alike, alike))
    return root[0]


def _mostly(structured):
    """What cannot be parsed has its text changed, as has anything now and then."""

    def mutate(data, dice):
        try:
            return structured(data, dice) if dice.random() < 0.85 else of_text(data, dice)
        except Exception:
            return of_text(data, dice)

    return mutate


@_mostly
def of_json(data, dice):
    return json.dumps(_swapped(json.loads(data), dice)).encode()


@_mostly
def of_note(data, dice):
    before, block, after = re.fullmatch(
        r"(.*?(?:```statblock|---)\n)(.*?)((?:```|---).*)", data.decode(), re.S
    ).groups()
    if dice.random() < 0.4:
        return _encoded(before + _reworded(block, dice) + after)
    return _encoded(before + yaml.safe_dump(_swapped(yaml.load(block, yaml.CSafeLoader), dice)) + after)


@_mostly
def of_rows(data, dice):
    rows, file = list(csv.reader(io.StringIO(data.decode()))), io.StringIO()
    row = dice.choice(rows)
    cell = row[at := dice.randrange(len(row))]
    is_json = cell.startswith(("[", "{"))
    alike = of_json(cell.encode(), dice).decode() if is_json else _reworded(cell, dice)
    row[at] = dice.choice((dice.choice(WORDS), dice.choice(dice.choice(rows)), alike, alike))
    csv.writer(file).writerows(rows)
    return _encoded(file.getvalue())


def _of_xml(data, dice):
    found = dice.choice(list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<>]+|<[^<>]*>', data)) or [re.match(b"", data)])
    others = re.findall(rb"<[^<>]*>", data) or [b""]
    cell = dice.choice((b"A0", b"B9:A1", b"XFD1048576", b"A1:XFD1048576", b"ZZZZZZZZ1", b"A4294967295", b"e", b"d"))
    new = dice.choice((b"", found[0] * 2, dice.choice(others), cell, of_text(found[0], dice), of_text(found[0], dice)))
    return data[: found.start()] + new + data[found.end() :]


def of_workbook(data, dice):
    if dice.random() < 0.7:
        with suppress(Exception):  # it is no zip, or a damaged one
            return _rezipped(data, dice)
    at = dice.randrange(len(data) + 1)  # in place, since both kinds of file are full of offsets
    new = dice.choice((dice.randbytes(1), b"\0", b"\1", b"\xff", b"\xff\xff", b"\xff\xff\xff\x7f"))
    return data[:at] + new + data[at + len(new) :] if dice.random() < 0.9 else of_bytes(data, dice)


def _rezipped(data, dice):
    with ZipFile(io.BytesIO(data)) as old, ZipFile(file := io.BytesIO(), "w", dice.choice((0, 8))) as new:
        names = [name for name in old.namelist() if not name.startswith(("docProps", "xl/theme"))]
        chosen = dice.choice(names + [name for name in names if re.search("sheets/|content", name)] * 4)
        for name in names:
            new.writestr(name, _of_xml(old.read(name), dice) if name == chosen else old.read(name))
    return file.getvalue()
