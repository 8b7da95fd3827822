"""Describes each list of cards: what its palette adds, and how a card is headed, filled and removed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.piece_options import remove_with_its_stats
from gritkeeper.definitions.editing.pieces import PIECES, add_piece, piece_at, remove_layer
from gritkeeper.definitions.editing.references import uses_of
from gritkeeper.definitions.editing.starters import STARTERS
from gritkeeper.definitions.model import DamageLayer, GameCheck, Input, Rule, Stat
from gritkeeper.definitions.names import Path
from gritkeeper.definitions.wording import layer_label
from gritkeeper.domain.names import join_names, join_nonempty
from gritkeeper.domain.values import Refusal, Value
from gritkeeper.ui.game_editor import entry_options
from gritkeeper.ui.game_editor.cards import Heading
from gritkeeper.ui.game_editor.emblems import PIECE_EMBLEMS, Emblem
from gritkeeper.ui.game_editor.layer_options import LayerOptions
from gritkeeper.ui.game_editor.palette import PaletteItem
from gritkeeper.ui.game_editor.panel import Panel

_PartT = TypeVar("_PartT", bound=Value)
_STAT_SIGNS = {"number": "#", "pool": "pips", "switch": "✓", "types": "Aa", "table": "A1", "die": "d8"}
_PLACES = {
    "health": "healing",
    "down": "“Down if”",
    "dead": "“Dead if”",
    "cannot_attack": "“Cannot attack if”",
    "attack": "the roll to hit",
    "saves": "the saves",
    "damage_types": "the damage types",
}


class Section(NamedTuple):
    table: str  # its key in the definition
    noun: str
    introduction: str
    emblem: Emblem
    heading: Callable[[GameDraft, int], Heading]
    fill: Callable[[Panel, int], object]

    @property
    def palette(self) -> Sequence[PaletteItem]:
        if self.table == "layers":
            return [
                PaletteItem(p.name, p.hint, PIECE_EMBLEMS[key], partial(add_piece, key=key))
                for key, p in PIECES.items()
            ]
        return [PaletteItem(name, hint, self.emblem, add) for name, hint, add in STARTERS[self.table]]


def _words(draft: GameDraft, path: Path, model: type[_PartT], describe: Callable[[_PartT], str]) -> str:
    """Return a part in words, or "" while it cannot be read or names something that the game lacks."""
    try:
        return describe(model.model_validate(draft.get(path), by_name=False))
    except (ValidationError, KeyError):
        return ""


def _layer_title(draft: GameDraft, index: int) -> str:
    title = _words(draft, ("layers", index), DamageLayer, partial(layer_label, draft.outline))
    return title or str(draft.get(("layers", index, "label"), PIECES[piece_at(draft, index)].name))


def layer_heading(draft: GameDraft, index: int) -> Heading:
    path, piece = ("layers", index), piece_at(draft, index)
    sentence, pool = _words(draft, path, DamageLayer, draft.wording.layer), draft.get((*path, "pool"))
    if pool and not draft.get((*path, "text")):
        sentence = join_nonempty(" ", sentence, _words(draft, ("stats", pool), Stat, draft.wording.pool))
    return Heading(_layer_title(draft, index), PIECES[piece].name, sentence, PIECE_EMBLEMS[piece])


def _in_formulas(draft: GameDraft, path: Path) -> str:
    return f"In a formula it is {draft.id_at(path)}."


def _stat_heading(draft: GameDraft, index: int) -> Heading:
    path = ("stats", index)
    kind, column = draft.get((*path, "kind"), "number"), draft.get((*path, "column"), "muted")
    users = _users(draft, path)
    sentence = join_nonempty(
        " ",
        _words(draft, path, Stat, draft.wording.pool) if kind == "pool" else "",
        f"Used by {users}." if users else "",
        _in_formulas(draft, path) if kind not in ("types", "table", "die") else "",
    )
    return Heading(draft.label(path), entry_options.STAT_KINDS[kind], sentence, Emblem(column, _STAT_SIGNS[kind]))


def _input_heading(draft: GameDraft, index: int) -> Heading:
    path = ("inputs", index)
    how = _words(draft, path, Input, lambda each: "Asked at each hit." if each.is_asked else "Set in the tray.")
    use = f"Used by {users}." if (users := _users(draft, path)) else "No layer or rule uses it yet."
    kind = entry_options.INPUT_KINDS[draft.get((*path, "kind"), "number")]
    return Heading(
        draft.label(path), kind, join_nonempty(" ", how, use, _in_formulas(draft, path)), SECTIONS["inputs"].emblem
    )


def _state_heading(draft: GameDraft, index: int) -> Heading:
    word = draft.id_at(("states", index))
    formula = draft.outline.states.get(word)
    sentence = f"Shown while {draft.wording.expression(formula)}." if formula else ""
    return Heading(word, "", sentence, SECTIONS["states"].emblem)


def _rule_heading(draft: GameDraft, index: int) -> Heading:
    path = ("rules", index)
    title = draft.get((*path, "label"), f"Rule {index + 1}")
    return Heading(
        title[:1].upper() + title[1:], "", _words(draft, path, Rule, draft.describe_rule), SECTIONS["rules"].emblem
    )


def _check_heading(draft: GameDraft, index: int) -> Heading:
    path = ("checks", index)
    return Heading(
        draft.label(path), "", _words(draft, path, GameCheck, draft.wording.check), SECTIONS["checks"].emblem
    )


def _rest_heading(draft: GameDraft, index: int) -> Heading:
    path = ("rests", index)
    times = ("rest", "long_rest") if draft.get((*path, "long"), True) else ("rest",)
    pools = [name for id_, name in draft.labels("stats").items() if draft.get(("stats", id_, "refill")) in times]
    sentence = f"Refills {join_names(pools)}." if pools else "It refills nothing yet. Set “Recharges” on a pool."
    return Heading(draft.label(path), "", sentence, SECTIONS["rests"].emblem)


def _condition_heading(draft: GameDraft, index: int) -> Heading:
    kind: dict[str, Any] = draft.get(("conditions", index))
    tick = f"Ticks for {kind['tick']} {kind.get('type') or 'damage'}" if kind.get("tick") else ""
    sentence = join_nonempty(" · ", tick, kind.get("details", ""), kind.get("effect", ""))
    return Heading(kind.get("name", ""), "", sentence, SECTIONS["conditions"].emblem)


# fmt: off
SECTIONS = {section.table: section for section in (
    Section("layers", "layer", "A hit goes through these from the top. Click a card to change it, or drag it.",
            PIECE_EMBLEMS["custom"], layer_heading, lambda panel, index: LayerOptions(panel, index).fill_plainly()),
    Section("stats", "stat", "These are the fields of a statblock, in this order. A piece of the stack adds its own.",
            Emblem("armor", "#"), _stat_heading, entry_options.stat_options),
    Section("inputs", "mark", "A mark is what you say about one hit. A layer or a rule can then depend on it.",
            Emblem("alert", "sight"), _input_heading, entry_options.input_options),
    Section("states", "state", "A state is a word that the table shows while it is true.",
            Emblem("harm", "!"), _state_heading, entry_options.state_options),
    Section("rules", "rule", "Rules run from the top, once each. Each sees what those above it did.",
            Emblem("armor_2", "→"), _rule_heading, entry_options.rule_options),
    Section("checks", "check", "A check is a roll that a rule calls for, such as a death save. Forecasts roll it too.",
            Emblem("guard", "?"), _check_heading, entry_options.check_options),
    Section("rests", "rest", "With none listed, the game has one kind of rest, which is a long one.",
            Emblem("health", "z"), _rest_heading, entry_options.rest_options),
    Section("conditions", "condition", "The tray offers these conditions, and rules can give them and ask about them.",
            Emblem("chip_text", "•"), _condition_heading, entry_options.condition_options),
)}
# fmt: on


def place_name(draft: GameDraft, path: Path) -> str:
    """Return the card or the option at a path, as in "the layer Armor"."""
    table = str(path[0])
    if table not in SECTIONS or len(path) < 2:
        return _PLACES.get(table, f"the {table}")
    if table == "layers":
        title = _layer_title(draft, int(path[1]))
    elif table == "rules":
        title = draft.get((*path[:2], "label"), str(int(path[1]) + 1))
    else:
        title = draft.get((*path[:2], "name"), "") if table == "conditions" else draft.label(path[:2])
    return f"the {SECTIONS[table].noun} {title}"


def _users(draft: GameDraft, path: Path) -> str:
    uses = uses_of(draft.data, str(path[0]), draft.id_at(path), draft.uses)
    parts = list(dict.fromkeys(use[: 2 if use[0] in SECTIONS else 1] for use in uses))
    more = [f"{len(parts) - 3} more"] if parts[3:] else []
    return join_names([*(place_name(draft, part) for part in parts[:3]), *more]) if parts else ""


def remove_card(draft: GameDraft, table: str, index: int) -> None:
    path = (table, index)
    if table == "layers":
        remove_layer(draft, index)
    elif table in ("stats", "inputs", "checks", "rests") and (users := _users(draft, path)):
        raise Refusal(f"{draft.label(path)} is used by {users}. Change or remove that first.")
    elif table == "rules":
        remove_with_its_stats(draft, path)
    else:
        draft.remove(path)
