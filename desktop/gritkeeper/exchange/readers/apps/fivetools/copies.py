"""Makes 5etools' records whole: a `_copy` is written out from its base, and a lair is put into its monster."""

import json
from collections.abc import Iterator
from typing import Any

from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.exchange.parsing.loose_record import as_list, as_text
from gritkeeper.exchange.parsing.read_result import MAX_BYTES, MAX_DEPTH, TOO_DEEP, Unreadable
from gritkeeper.exchange.parsing.text import quoted
from gritkeeper.exchange.readers.apps.fifth_edition import as_dict
from gritkeeper.exchange.readers.apps.fivetools.mods import apply_mod
from gritkeeper.exchange.readers.apps.fivetools.variables import NotApplied
from gritkeeper.exchange.readers.apps.related_files import LoadRelated

NOT_APPLIED = "changesNotMade"  # a key of our own, which lists them in words
_NOT_INHERITED = ("page", "legendaryGroup", "environment", "variant", "familiar", "_versions")  # unless preserved
_FILES = {"monster": "bestiary-{}.json", "legendaryGroup": "legendarygroups.json", "monsterTemplate": "template.json"}
_Key = tuple[str, str]  # a name and a source


def reference_text(reference: object) -> str:
    if not isinstance(reference, dict):
        return quoted(as_text(reference))
    source = as_text(reference.get("source"))[:40]
    return quoted(as_text(reference.get("name"))) + (f" ({source})" if source else "")


def whole_monsters(document: JsonObject, monsters: list[Any], load_related: LoadRelated) -> list[Any]:
    """Return the monsters, each readable by itself. One whose base cannot be found keeps its `_copy`."""
    library = _Library(document | {"monster": monsters}, load_related)
    return [library.whole_monster(monster) if isinstance(monster, dict) else monster for monster in monsters]


def _key(record: object) -> _Key:
    return as_text(as_dict(record).get("name")).lower(), as_text(as_dict(record).get("source")).lower()


class _Library:
    """The records of one file, and of the files that it refers to."""

    def __init__(self, document: JsonObject, load_related: LoadRelated) -> None:
        self._document, self._load_related = document, load_related
        self._indexes: dict[tuple[str, str], dict[_Key, JsonObject]] = {}  # by kind and file
        self._whole: dict[int, JsonObject] = {}  # by the id of the record as it was loaded
        self._open: set[int] = set()  # the ids of the copies that are being written out
        self._written = 0

    def whole_monster(self, record: JsonObject) -> JsonObject:
        monster = self._written_out("monster", record)
        if group := self._find("legendaryGroup", monster.get("legendaryGroup")):
            return monster | {"legendaryGroup": group}
        return monster

    def _find(self, kind: str, reference: object) -> JsonObject | None:
        if not isinstance(reference, dict):
            return None
        key = _key(reference)
        for file in ("", _FILES[kind].format(key[1])):
            if (kind, file) not in self._indexes:
                listed = as_list(as_dict(self._load_related(file) if file else self._document).get(kind))
                self._indexes[kind, file] = {_key(each): each for each in reversed(listed) if isinstance(each, dict)}
            if (record := self._indexes[kind, file].get(key)) and id(record) not in self._open:
                whole = self._written_out(kind, record)
                self._count(_size(whole))
                return whole
        return None

    def _count(self, size: int) -> None:
        """A small file can copy a large record many times, so what is written out has a file's limit too."""
        self._written += size
        if self._written > MAX_BYTES:
            raise Unreadable(f"With its copies written out, it is over {MAX_BYTES // 10**6} MB.")

    def _written_out(self, kind: str, record: JsonObject) -> JsonObject:
        if not isinstance(record.get("_copy"), dict):
            return record
        if id(record) not in self._whole:
            if len(self._open) > MAX_DEPTH:
                raise Unreadable(TOO_DEEP)
            self._open.add(id(record))
            base = self._find(kind, record["_copy"])
            self._whole[id(record)] = record if base is None else self._merged(record, base)
            self._open.remove(id(record))
        return self._whole[id(record)]

    def _merged(self, record: JsonObject, base: JsonObject) -> JsonObject:
        copy = record["_copy"]
        preserved, not_applied = as_dict(copy.get("_preserve")), list(as_list(base.get(NOT_APPLIED)))
        merged = {key: base[key] for key in base if key not in _NOT_INHERITED or key in preserved or "*" in preserved}
        mods = [as_dict(copy.get("_mod"))]
        for reference in (*as_list(copy.get("_templates")), *as_list(copy.get("_trait"))):
            if template := self._find("monsterTemplate", reference):
                merged |= as_dict(as_dict(template.get("apply")).get("_root"))
                mods.append(as_dict(as_dict(template.get("apply")).get("_mod")))
            else:
                not_applied.append(f"the template {reference_text(reference)}, which is not in this file")
        merged |= {key: value for key, value in record.items() if key != "_copy"}
        merged = {key: value for key, value in merged.items() if value is not None}
        for field, mod in _in_order(mods):
            try:
                merged = apply_mod(merged, field, mod, self._count)
            except NotApplied:
                not_applied.append(f"{field}: {as_text(mod)}")
        return merged | ({NOT_APPLIED: not_applied} if not_applied else {})


def _in_order(mods: list[JsonObject]) -> Iterator[tuple[str, object]]:
    """Yield each change with its field. Those for the whole record (`_`) and for all its text (`*`) come last."""
    pairs = [(str(field), mod) for by_field in mods for field, listed in by_field.items() for mod in as_list(listed)]
    yield from sorted(pairs, key=lambda pair: {"_": 1, "*": 2}.get(pair[0], 0))


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))
