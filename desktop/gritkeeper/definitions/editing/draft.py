"""A definition that is being edited, with its problems and its own undo history."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from pydantic import ValidationError

from gritkeeper.definitions.checking import Problem, is_reserved_stat_id
from gritkeeper.definitions.editing.advice import advice_on
from gritkeeper.definitions.editing.following import advice_on_unlisted, list_given_conditions, stats_in_step
from gritkeeper.definitions.editing.references import Json, all_uses, places, rename_key, replace_uses, uses_of
from gritkeeper.definitions.model import (
    CRITICAL,
    MAX_CONDITIONS,
    MAX_ENTRIES,
    MAX_INPUTS,
    MAX_LAYERS,
    MAX_RULES,
    MAX_STATS,
    Game,
    Rule,
)
from gritkeeper.definitions.names import HEALED, IS_DOWN, MARGIN, RANGED, ROLL, TOTAL, Path
from gritkeeper.definitions.reading import GameError, game_text, read_game
from gritkeeper.definitions.wording import Wording, layer_label
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal, copy_with

_LABELLED_TABLES = ("stats", "inputs", "checks", "rests")
_MEANT_BY_ID = ("resist", "vulnerable", "immune")
# A name must not give one of these ids by chance, since each means something to the app.
_SPECIAL_IDS = {CRITICAL, *_MEANT_BY_ID, HEALED, MARGIN, RANGED, IS_DOWN, ROLL, TOTAL}
_LIMITS = {
    "stats": MAX_STATS,
    "layers": MAX_LAYERS,
    "rules": MAX_RULES,
    "inputs": MAX_INPUTS,
    "conditions": MAX_CONDITIONS,
}
# These keys change no rule.
_WORDING_KEYS = (
    "text",
    "label",
    "help",
    "default",
    "column",
    "secret",
    "means",
    "boxes",
    "shows_taken",
    "shown_if",
    "as",
)
_MAX_UNDO_STEPS, _MAX_ID_STEM = 200, 30


class GameDraft:
    """Make every change within `edit`.

    A path may give the entry of a table by its position, as in ("stats", 2, "label"). That stays true when the id of
    a new entry changes with its label. The entries of a game that `is_saved` keep their ids.
    """

    def __init__(self, game: Game, is_saved: bool) -> None:
        self.data: Json = game.to_json()
        self.on_change: Callable[[bool], object] = lambda is_reshaped: None
        self.start = self.outline = game
        labelled = places(self.data, *(f"{table}.*" for table in _LABELLED_TABLES), "rests.*.inputs.*")
        self._fixed_ids = {path[-2:] for path, _ in labelled if is_saved} | {("inputs", CRITICAL)}
        self._repeated_at_start = {problem.path for problem in self._repeated_labels()}
        self._undo_steps: list[str] = []
        self._redo_steps: list[str] = []
        self._merge_key: object = None
        self._added_conditions: set[str] = set()  # the names of those that are listed only because something gives them
        self._is_editing = self._is_reshaped = False
        self._rule_sentences: dict[str, str] = {}
        self._besides_rules = ""  # the rest of the definition, as it was when those were written
        self._check()

    def _check(self) -> None:
        """Set `game`, which is None while there are problems, and `outline`, the last version that could be read."""
        self.game: Game | None = None
        self.problems = [each for each in self._repeated_labels() if each.path not in self._repeated_at_start]
        try:
            self.outline = read_game(self.data)
        except GameError as error:
            self.problems += error.problems or [Problem((), str(error))]
            with suppress(ValidationError):
                self.outline = Game.model_validate(self.data, by_name=False)
        if not self.problems:
            self.game = self.outline
        self.advice = [*advice_on(self.game), *advice_on_unlisted(self.data)] if self.game else []
        self.wording, self.uses = Wording(self.outline), list(all_uses(self.data))
        if (besides_rules := copy_with(self.outline, rules=()).model_dump_json()) != self._besides_rules:
            self._rule_sentences, self._besides_rules = {}, besides_rules

    def describe_rule(self, rule: Rule) -> str:
        """Return a rule in words. These are kept, since a game's rules may have hundreds of formulas."""
        key = rule.model_dump_json()
        if key not in self._rule_sentences:
            self._rule_sentences[key] = self.wording.rule(rule)
        return self._rule_sentences[key]

    def _repeated_labels(self) -> Iterator[Problem]:
        for table in _LABELLED_TABLES:
            labels = {id_: self.label((table, id_)).casefold() for id_ in self.data.get(table, {})}
            for id_, label in labels.items():
                if list(labels.values()).count(label) > 1:
                    yield Problem((table, id_, "label"), "is in use twice. Give each a name of its own")

    @property
    def is_modified(self) -> bool:
        return self.game is None or game_text(self.game.to_json()) != game_text(self.start.to_json())

    # Steps

    @contextmanager
    def edit(self, merge_key: object = None) -> Iterator[None]:
        """Make one undo step of the changes, or none if Refusal is raised. Steps in a row with one key are merged."""
        if self._is_editing:
            yield
            return
        before, self._is_editing, self._is_reshaped = game_text(self.data), True, False
        data, outline = self.data, self.outline
        try:
            yield
        except BaseException:
            self.data = json.loads(before)
            raise
        finally:
            self._is_editing = False
        if game_text(self.data) != before:
            if merge_key is None or merge_key != self._merge_key:
                self._undo_steps = [*self._undo_steps[1 - _MAX_UNDO_STEPS :], before]
            self._merge_key, self._redo_steps = merge_key, []
            is_in_place = self.data is data  # a whole file that is typed or pasted is taken as it is
            if is_in_place:
                list_given_conditions(json.loads(before), data, self._added_conditions)
            self._check()
            if is_in_place and self._is_reshaped and self.game:
                self._sort_stats(stats_in_step(outline, self.game))
        self.on_change(self._is_reshaped)

    def _sort_stats(self, ids: list[str]) -> None:
        if ids != list(self.data["stats"]):
            self.data["stats"] = {id_: self.data["stats"][id_] for id_ in ids}
            self._check()

    def mark_reshaped(self) -> None:
        """Say that this edit changes which parts there are, so that what shows them must be built again."""
        self._is_reshaped = True

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_steps)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_steps)

    def undo(self) -> None:
        self._step(self._undo_steps, self._redo_steps)

    def redo(self) -> None:
        self._step(self._redo_steps, self._undo_steps)

    def _step(self, source: list[str], other: list[str]) -> None:
        if source:
            other.append(game_text(self.data))
            self.data, self._merge_key = json.loads(source.pop()), None
            self._check()
            self.on_change(True)

    # Reading

    def by_keys(self, path: Path) -> Path:
        """Return the path with a key in place of each position in a table."""
        part: Any = self.data
        steps = []
        for given in path:
            is_position = isinstance(part, dict) and isinstance(given, int) and given < len(part)
            step = list(part)[int(given)] if is_position else given
            steps.append(step)
            is_listed = isinstance(part, list) and isinstance(step, int) and step < len(part)
            part = part.get(step) if isinstance(part, dict) else part[step] if is_listed else None
        return tuple(steps)

    def get(self, path: Path, default: Any = None) -> Any:
        part: Any = self.data
        for step in self.by_keys(path):
            try:
                part = part[step]
            except (LookupError, TypeError):
                return default
        return default if part is None else part

    def id_at(self, path: Path) -> str:
        return str(self.by_keys(path)[-1])

    def path_of(self, table: str, id_: str) -> Path:
        """Return the path of a table's entry, by its position."""
        return table, list(self.data[table]).index(id_)

    def label(self, path: Path) -> str:
        id_ = self.id_at(path)
        return str(self.get((*path, "label"), "")).strip() or id_[:1].upper() + id_[1:].replace("_", " ")

    def kind_of(self, stat: str | None) -> str:
        """Return the kind of the stat with this id, or "" if there is none."""
        return str(self.data["stats"][stat].get("kind", "number")) if stat in self.data["stats"] else ""

    def labels(self, table: str, *kinds: str) -> dict[str, str]:
        """Return the labels of a table's entries by their ids. If any kinds are given, return only those."""
        entries = self.data.get(table, {}).items()
        return {id_: self.label((table, id_)) for id_, e in entries if not kinds or e.get("kind", "number") in kinds}

    # Changing

    def put(self, path: Path, value: Any) -> None:
        """Set a value, or remove it if it is None. Wording of the game's own that described the old value goes."""
        path = self.by_keys(path)
        if self.get(path) == value and type(self.get(path)) is type(value):
            return
        part: Any = self.data
        for step in path[:-1]:
            part = part.setdefault(step, {}) if isinstance(part, dict) else part[step]
        if value is None:
            del part[path[-1]]
        else:
            part[path[-1]] = value
        self._drop_stale_text(path)

    def _drop_stale_text(self, path: Path) -> None:
        if len(path) < 3 or path[2] in _WORDING_KEYS:
            return
        table, id_ = path[:2]
        stale = [self.data[str(table)][id_]] if table in ("layers", "rules", "checks") else []
        if table == "checks":
            stale += [rule for rule in self.data.get("rules", ()) if rule.get("check") == id_]
        if table == "stats":
            stale += [each for each in self.data.get("layers", ()) if id_ in (each.get("pool"), each.get("lives"))]
        for part in stale:
            part.pop("text", None)

    def _require_room(self, path: Path) -> None:
        limit = _LIMITS.get(str(path[-1]), MAX_ENTRIES) if len(path) == 1 else MAX_ENTRIES
        if len(self.get(path, ())) >= limit:
            raise Refusal(f"A game has {limit} {path[0]} at most." if len(path) == 1 else f"The limit is {limit}.")

    def insert(self, path: Path, entry: Any, index: int | None = None) -> int:
        """Add an entry to a list, by default at its end. Return its position."""
        self._require_room(path)
        entries = list(self.get(path, ()))
        index = len(entries) if index is None else index
        self.put(path, [*entries[:index], entry, *entries[index:]])
        self.mark_reshaped()
        return index

    def add_key(self, path: Path, key: str, value: Any) -> int:
        """Add an entry to a table, and return its position."""
        self._require_room(path)
        self.put((*path, key), value)
        self.mark_reshaped()
        return len(self.get(path)) - 1

    def add(self, path: Path, label: str, id_: str = "", **keys: Any) -> str:
        """Add a stat, an input, a check or a rest, with a label that is not in use. Return its id."""
        label = free_name(label, (self.label((*path, other)) for other in self.get(path, ())))
        id_ = id_ if id_ and id_ not in self._ids_in_use() else self._free_id(label, self._ids_in_use())
        self.add_key(path, id_, {"label": label, **{key: value for key, value in keys.items() if value is not None}})
        return id_

    def remove(self, path: Path) -> None:
        self.put(path, None)
        self.mark_reshaped()

    def remove_unused(self, entries: Iterable[tuple[str, str]]) -> None:
        """Remove those of these stats and inputs that nothing uses."""
        for table, id_ in entries:
            is_needed = (table, id_) == ("inputs", CRITICAL) and "attack" in self.data
            if id_ in self.data.get(table, ()) and not (is_needed or uses_of(self.data, table, id_)):
                self.remove((table, id_))

    def move(self, path: Path, old: int, new: int) -> None:
        part = self.get(path)
        entries = list(part.items() if isinstance(part, dict) else part)
        entries.insert(new, entries.pop(old))
        if path in (("layers",), ("rules",)):
            for entry in part[min(old, new) : max(old, new) + 1]:  # their wording may say what comes before or after
                entry.pop("text", None)
        part.clear()
        (part.update if isinstance(part, dict) else part.extend)(entries)
        self.mark_reshaped()

    def set_key(self, path: Path, key: str) -> None:
        """Change the key of an entry that nothing else refers to, such as a state."""
        table, old = self.get(path[:-1]), self.id_at(path)
        if key != old and key in table:
            raise Refusal(f"There is already “{key}”.")
        rename_key(table, old, key)
        self._drop_stale_text(self.by_keys(path))

    def relabel(self, path: Path, label: str) -> None:
        """Rename a stat, an input, a check or a rest. Unless it has been saved, its id follows."""
        path, old_label = self.by_keys(path), self.label(path)
        table, old = str(path[-2]), str(path[-1])
        self.put((*path, "label"), label or None)
        for _, part in places(self.data, "layers.*.text", "rules.*.text", "checks.*.text"):
            if re.search(rf"(?<!\w){re.escape(old_label)}(?!\w)", part["text"], re.IGNORECASE):
                del part["text"]
        for use in uses_of(self.data, table, old):
            if use[0] == "layers" and self.get((*use[:2], "label")) == old_label and label:
                self.put((*use[:2], "label"), label)
        is_shared = len(places(self.data, f"rests.*.inputs.{old}")) > 1
        if (table, old) in self._fixed_ids or is_shared or not label.strip():
            return
        new = self._free_id(label, (self._ids_in_use(old) | {str(id_) for _, id_ in self._fixed_ids}))
        if table == "stats" and old in _MEANT_BY_ID and self.kind_of(old) == "types":
            self.get(path).setdefault("means", old)
        replace_uses(self.data, table, old, new)
        rename_key(self.get(path[:-1]), old, new)

    def name_past(self, index: int) -> str:
        """Return the name that formulas have for the damage that gets past a layer, and give it one if need be."""
        if not self.get(("layers", index, "as")):
            label = layer_label(self.outline, self.outline.layers[index])
            self.put(("layers", index, "as"), self._free_id(f"past {label}", self._ids_in_use()))
        return str(self.get(("layers", index, "as")))

    def _ids_in_use(self, besides: str = "") -> set[str]:
        found = places(self.data, *(f"{table}.*" for table in _LABELLED_TABLES), "rests.*.inputs.*")
        ids = {str(path[-1]) for path, _ in found} | {layer["as"] for _, layer in places(self.data, "layers.*.as")}
        ids.discard(besides)
        return ids | {f"{id_}_{ending}" for id_ in ids for ending in ("max", "before")}

    def _free_id(self, label: str, taken: set[str]) -> str:
        stem = "_".join(re.findall(r"[^\W_]+", label.lower()))[:_MAX_ID_STEM].strip("_")
        stem = stem if stem[:1].isalpha() and not stem.startswith(("model", "is_", "attacker_")) else f"the_{stem}"
        stem = stem.rstrip("_")
        candidates = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        taken = taken | _SPECIAL_IDS
        return next(
            id_ for id_ in candidates if not (taken & {id_, f"{id_}_max", f"{id_}_before"} or is_reserved_stat_id(id_))
        )


def free_name(name: str, others: Iterable[str]) -> str:
    """Return the name, with a number after it if one of the others has it."""
    taken = {other.casefold() for other in others}
    numbered = (name if number == 1 else f"{name[: MAX_NAME_LENGTH - 4]} {number}" for number in count(1))
    return next(each for each in numbered if each.casefold() not in taken)
