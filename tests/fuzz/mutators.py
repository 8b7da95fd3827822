"""Mutators that change a file but keep it well formed enough to get past its parser. `rng` is a random.Random."""

import csv
import io
import json
import re
import tomllib
from contextlib import suppress
from copy import deepcopy
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import tomli_w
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


def mutate_bytes(data, rng):
    import atheris  # late, so that the ordinary tests can use the mutators that do without it

    return atheris.Mutate(data, len(data) + 64)


def _mutate_token(text, rng):
    """Replace one token, sometimes with a long run of itself, which is what makes a regular expression backtrack."""
    tokens = re.findall(r"\d+|[^\W\d]+|.", text, re.DOTALL) or [""]  # `2d6+` gives `2`, `d`, `6` and `+`
    index = rng.randrange(len(tokens))
    [repeats] = rng.choices((2, 30, 120, 5000), weights=(12, 2, 2, 1))
    run = "".join(tokens[index : index + rng.randint(1, 3)])[:10] * repeats
    word = rng.choice(WORDS)
    tokens[index] = rng.choice((word, word, tokens[index] + word, rng.choice(tokens), run))
    return "".join(tokens)


def mutate_text(data, rng):
    if rng.random() < 0.4:
        return mutate_bytes(data, rng)
    return _encoded(_mutate_token(data.decode(errors="replace"), rng))


def _places(value):
    """Yield the container and the key or index of every value, at any depth."""
    if isinstance(value, dict | list):
        keys = list(value) if isinstance(value, dict) else range(len(value))
        for key in keys:
            yield value, key
            yield from _places(value[key])


def _is_list_of_short_items(value):
    return isinstance(value, list) and len(repr(value[:1])) < 150


def _similar_value(value, rng):
    if isinstance(value, str):
        return _mutate_token(value, rng)
    return value[:1] * 101 if _is_list_of_short_items(value) else -1


def _mutate_value(document, rng):
    root = [document]
    places = list(_places(root))
    (container, key), (other, other_key) = rng.choice(places), rng.choice(places)
    old, borrowed = container[key], deepcopy(other[other_key])
    if isinstance(container, dict) and rng.random() < 0.25:
        name = rng.choice((other_key, _mutate_token(str(key), rng), f"{key}+", f"{key}_json"))
        container[name] = container.pop(key) if rng.random() < 0.5 else borrowed
    else:
        similar = _similar_value(old, rng)
        container[key] = rng.choice((rng.choice(VALUES), rng.choice(WORDS), borrowed, [old], similar, similar))
    return root[0]


def _with_text_fallback(structured):
    """Decorate a mutator so that plain text is mutated instead, now and then or when the input cannot be parsed."""

    def mutate(data, rng):
        try:
            return structured(data, rng) if rng.random() < 0.85 else mutate_text(data, rng)
        except Exception:
            return mutate_text(data, rng)

    return mutate


@_with_text_fallback
def mutate_json(data, rng):
    return json.dumps(_mutate_value(json.loads(data), rng)).encode()


@_with_text_fallback
def mutate_note(data, rng):
    around_yaml = r"(.*?(?:```statblock|---)\n)(.*?)((?:```|---).*)"  # the YAML is in a fence, or between `---` lines
    before, block, after = re.fullmatch(around_yaml, data.decode(), re.DOTALL).groups()
    if rng.random() < 0.4:
        return _encoded(before + _mutate_token(block, rng) + after)
    return _encoded(before + yaml.safe_dump(_mutate_value(yaml.load(block, yaml.CSafeLoader), rng)) + after)


@_with_text_fallback
def mutate_rows(data, rng):
    rows, file = list(csv.reader(io.StringIO(data.decode()))), io.StringIO()
    row = rng.choice(rows)
    index = rng.randrange(len(row))
    cell = row[index]
    is_json = cell.startswith(("[", "{"))
    similar = mutate_json(cell.encode(), rng).decode() if is_json else _mutate_token(cell, rng)
    row[index] = rng.choice((rng.choice(WORDS), rng.choice(rng.choice(rows)), similar, similar))
    csv.writer(file).writerows(rows)
    return _encoded(file.getvalue())


def _mutate_xml(data, rng):
    """Change one attribute's value, one run of text or one tag: the `B2`, the `4` or the `<v>` of `<c r="B2"><v>4`."""
    match = rng.choice(list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<>]+|<[^<>]*>', data)) or [re.match(b"", data)])
    others = re.findall(rb"<[^<>]*>", data) or [b""]
    cell = rng.choice((b"A0", b"B9:A1", b"XFD1048576", b"A1:XFD1048576", b"ZZZZZZZZ1", b"A4294967295", b"e", b"d"))
    new = rng.choice(
        (b"", match[0] * 2, rng.choice(others), cell, mutate_text(match[0], rng), mutate_text(match[0], rng))
    )
    return data[: match.start()] + new + data[match.end() :]


def mutate_workbook(data, rng):
    if rng.random() < 0.7:
        with suppress(Exception):  # it is not a zip file, or it is damaged
            return _mutate_zip_member(data, rng)
    # Bytes are overwritten and not inserted, because workbooks are full of offsets.
    index = rng.randrange(len(data) + 1)
    new = rng.choice((rng.randbytes(1), b"\0", b"\1", b"\xff", b"\xff\xff", b"\xff\xff\xff\x7f"))
    return data[:index] + new + data[index + len(new) :] if rng.random() < 0.9 else mutate_bytes(data, rng)


def _mutate_zip_member(data, rng):
    file = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as old, ZipFile(file, "w", rng.choice((ZIP_STORED, ZIP_DEFLATED))) as new:
        names = [name for name in old.namelist() if not name.startswith(("docProps", "xl/theme"))]
        chosen = rng.choice(names + [name for name in names if re.search("sheets/|content", name)] * 4)
        for name in names:
            new.writestr(name, _mutate_xml(old.read(name), rng) if name == chosen else old.read(name))
    return file.getvalue()


GAME_WORDS = [
    *["hp", "hp_max", "hp_before", "damage", "dealt", "tick", "roll", "critical", "is_down", "is_prone", "def", "max"],
    *["items", "copy", "construct", "model_dump", "model_config", "model_fields", "mro", "_x", "__class__", "temp"],
    *["0", "1/0", "1/hp", "hp/(damage-3)", "damage*damage*damage", "-999999*999999", "1/3", "not hp", "()", "1(2)"],
    *["pool", "types", "table", "switch", "scale", "convert", "choice", "die", "turn", "round", "turn_end", "a-b"],
    *["Bleeding 9999999", "Burning 1d6", "X: hp -5, 1 turn", "X: 2d6 fire each turn", ": ,", "{hp/0}", "{", "20d100"],
]
GAME_KEYS = [
    *["max", "floor", "start", "refill", "refill_by", "column", "default", "boxes", "means", "formerly", "label"],
    *["kind", "when", "as", "by", "wear", "lives", "bands", "to", "if", "set", "give", "clear", "remind", "dead"],
]


def mutate_definition(definition, rng):
    """Change a game's JSON in place, mostly in ways that leave it valid, and return it."""
    places, word = list(_places(definition)), rng.choice(GAME_WORDS)
    container, key = rng.choice(places)
    match rng.randrange(6):
        case 0:
            return _mutate_value(definition, rng)
        case 1:
            old, new = rng.choice([*definition["stats"], *definition.get("inputs", ())]), json.dumps(word)[1:-1]
            return json.loads(re.sub(rf"\b{re.escape(old)}(?=\b|_max|_before)", lambda _: new, json.dumps(definition)))
        case 2 if isinstance(container, dict):
            container[rng.choice(GAME_KEYS)] = rng.choice((word, word, rng.choice(VALUES), rng.choice(WORDS)))
        case 3:
            del container[key]
        case _:
            container, key = rng.choice([place for place in places if isinstance(place[0][place[1]], str)])
            container[key] = rng.choice((word, f"{container[key]} {rng.choice('+-*/<')} {word}", rng.choice(WORDS)))
    return definition


@_with_text_fallback
def mutate_game_json(data, rng):
    return json.dumps(mutate_definition(json.loads(data), rng)).encode()


@_with_text_fallback
def mutate_game_file(data, rng):
    return _encoded(tomli_w.dumps(mutate_definition(tomllib.loads(data.decode()), rng)))
