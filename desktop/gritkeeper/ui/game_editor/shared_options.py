"""Rows that several kinds of card have."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from gritkeeper.definitions.editing.clauses import new_levels
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.piece_options import set_refill
from gritkeeper.definitions.field_types import MAX_SENTENCE_LENGTH
from gritkeeper.definitions.names import Path
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.game_editor.fields import (
    ChoiceField,
    ListField,
    NumberField,
    Option,
    TextField,
    TickField,
    label_option,
)
from gritkeeper.ui.game_editor.formula_fields import AmountField, ClausesField, FormulaField
from gritkeeper.ui.game_editor.panel import Panel

NAME_IN_LOG = "What the log calls it"
_REFILLS = {
    None: "never",
    "turn": "each turn",
    "round": "each round",
    "fight": "after each fight",
    "rest": "on any rest",
    "long_rest": "on a long rest",
}

_DICE_WIDTH, _USUAL_DICE = 110, "1d20"
_GOAL = re.compile(r" ?(?:>=|≥) ?(\S*)")
_HELP = "Such as 1d20 or 2d6. d8! explodes, 5d6>=5 counts successes, and d8 or d6 keeps the higher"


def name_row(panel: Panel, path: Path, title: str = "Name") -> None:
    """Add the row for the label of a stat, an input, a check or a rest."""
    panel.row(title, TextField(title, label_option(panel.draft, path)))


def sentence_row(panel: Panel, title: str, path: Path, placeholder: str) -> None:
    panel.row(title, TextField(title, panel.key(*path), placeholder, length=MAX_SENTENCE_LENGTH))


def wording_row(panel: Panel, path: Path) -> None:
    sentence_row(panel, "Your wording", (*path, "text"), "For the printed rules. It is cleared when the rule changes")


def refill_row(panel: Panel, stat: Path) -> None:
    draft, refills = panel.draft, partial(panel.draft.get, (*stat, "refill"))
    when = ChoiceField("Recharges", panel.option(refills, partial(set_refill, draft, stat)), _REFILLS)
    by = FormulaField("Recharges by", panel.key(*stat, "refill_by"), "all of it")
    panel.row("Recharges", when, panel.only_while(refills, "by"), panel.only_while(refills, by))


def condition_field(name: str, option: Option) -> TextField:
    return TextField(name, option, "no condition", length=MAX_SENTENCE_LENGTH)


def taken_row(panel: Panel, stat: Path) -> None:
    panel.row(
        "", TickField("Shown as what is taken: 0 of 4, filling up", panel.key(*stat, "shows_taken", default=False))
    )


def floor_row(panel: Panel, stat: Path) -> None:
    def floors() -> dict[Any, str]:
        id_ = panel.draft.id_at(stat)
        return {None: "0", f"-{id_}_max / 2": "minus half its maximum", f"-{id_}_max": "minus its maximum"}

    panel.row("Goes down to", AmountField("Goes down to", panel.key(*stat, "floor"), floors, empty=None))


def _add_setting(draft: GameDraft, path: Path) -> None:
    pool = next((id_ for id_ in reversed(draft.labels("stats", "pool")) if id_ not in draft.get(path, ())), None)
    if pool is None:
        raise Refusal("It already changes every pool. Add another pool or a counter under Stats.")
    draft.add_key(path, pool, f"{pool} + 1")


def _change_pool(draft: GameDraft, path: Path, pool: str) -> None:
    if pool != draft.id_at(path):
        draft.set_key(path, pool)
        draft.put(path, f"{pool} + 1")


def change_rows(panel: Panel, path: Path, prefix: str = "") -> None:
    """Add the rows for what a rule does, or an outcome of a check. The prefix tells outcomes' fields apart."""
    draft = panel.draft
    panel.row("Only if", ClausesField(f"{prefix}Only if", panel.key(*path, "if"), "always"))

    def levels(entry: Path) -> dict[str, str]:
        return new_levels(draft.outline, draft.id_at(entry), draft.get((*path, "on")) == "hit")

    for index in range(len(draft.get((*path, "set"), ()))):
        entry, name = (*path, "set", index), f"{prefix}Change {index + 1}"
        pool = panel.option(partial(draft.id_at, entry), partial(_change_pool, draft, entry))
        pools = ChoiceField(f"{name}: pool", pool, partial(draft.labels, "stats", "pool"))
        pools.setFixedWidth(130)
        amount = AmountField(name, panel.key(*entry), partial(levels, entry), "becomes…")
        panel.row(
            "" if index else "Changes", pools, amount, panel.button("×", partial(draft.remove, entry), f"Remove {name}")
        )
    add = panel.button("+ Change a pool", partial(_add_setting, draft, (*path, "set")))
    panel.row("" if draft.get((*path, "set")) else "Changes", add)
    gives = ListField(f"{prefix}Gives", panel.key(*path, "give"), "a condition", ";")
    panel.row("Gives", gives, "and ends", ListField(f"{prefix}Ends", panel.key(*path, "clear"), "a condition", ";"))
    hint = "Any text. A formula in braces is worked out: DC {dealt / 2}"
    reminds = TextField(f"{prefix}Reminds you", panel.key(*path, "remind"), hint, length=MAX_SENTENCE_LENGTH)
    panel.row("Reminds you", reminds)
    panel.row("", TickField("It ends concentration", panel.key(*path, "ends_concentration", default=False)))


def dice_field(name: str, option: Option, placeholder: str = _USUAL_DICE, empty: Any = None) -> TextField:
    field = TextField(name, option, placeholder, empty)
    field.setFixedWidth(_DICE_WIDTH)
    field.setToolTip(_HELP)
    return field


def _rewrite_dice(draft: GameDraft, path: Path, rewrite: Callable[[str], str]) -> None:
    draft.put(path, " or ".join(map(rewrite, draft.get(path, _USUAL_DICE).split(" or "))))


def _set_explodes(draft: GameDraft, path: Path, explodes: bool) -> None:
    mark = "!" if explodes else ""
    _rewrite_dice(draft, path, lambda dice: re.sub(r"([dD][0-9%]+)!?", rf"\1{mark}", dice))


def unmarked_dice(panel: Panel, path: Path) -> Option:
    """Return the dice without their `!`, which the Explode tick stands for. So retyping them leaves that ticked."""
    draft = panel.draft

    def get() -> str | None:
        text: str = draft.get(path, "")
        return None if text == f"{_USUAL_DICE}!" else text.replace("!", "") or None

    def put(text: str | None) -> None:
        explodes = "!" in f"{draft.get(path, '')}{text}"
        draft.put(path, text)
        if explodes:
            _set_explodes(draft, path, True)
            if "!" not in draft.get(path):  # the dice are only half typed
                draft.put(path, f"{text}!")

    return panel.option(get, put, path)


def _set_goal(draft: GameDraft, path: Path, goal: object) -> None:
    ending = "" if goal is None else f">={str(goal).replace(' ', '')}"
    _rewrite_dice(draft, path, lambda dice: _GOAL.sub("", dice) + ending)


def how_dice_count_row(panel: Panel, path: Path, prefix: str = "") -> None:
    """Add options that write the `!` and the `>=5` of the dice at this path."""
    draft = panel.draft

    def goal() -> str | None:
        match = _GOAL.search(draft.get(path, ""))
        return match[1] if match else None

    explodes = panel.option(lambda: "!" in draft.get(path, ""), partial(_set_explodes, draft, path))
    tick = TickField("Explode", explodes)
    tick.setAccessibleName(f"{prefix}Explode")
    tick.setToolTip("A die that shows its top face is rolled again, and both faces count")
    number = NumberField(f"{prefix}A success is", panel.option(goal, partial(_set_goal, draft, path)), "none")
    number.setToolTip("Leave it empty to add the dice up")
    panel.row("The dice", tick, "   Count successes on", number, "or more")


def _die_stat_field(panel: Panel, name: str, path: Path, unset: str, owner: str, new_label: str) -> ChoiceField:
    draft = panel.draft
    new_stat = partial(draft.add, ("stats",), new_label, kind="die")

    def stats() -> dict[Any, str]:
        own = {id_: f"{owner} {label}" for id_, label in draft.labels("stats", "die").items()}
        return {None: unset, **own, new_stat: "a new stat, which each statblock gives as dice"}

    return ChoiceField(name, panel.key(*path), stats)


def roll_row(panel: Panel, path: Path, name: str, owner: str, new_label: str, *after: QWidget | str) -> None:
    """Add the choice between the game's dice and a stat's. `owner` says whose stat it is."""
    stat = _die_stat_field(panel, f"{name}, from", (*path, "stat"), "the same dice for everyone:", owner, new_label)
    otherwise = panel.only_while(partial(panel.draft.get, (*path, "stat")), "or, if it has none,")
    panel.row("Roll", stat, otherwise, dice_field(name, unmarked_dice(panel, (*path, "dice"))), *after)


def wild_die_row(panel: Panel, path: Path, owner: str, prefix: str = "") -> None:
    draft, key = panel.draft, (*path, "wild_die")
    stat = _die_stat_field(panel, f"{prefix}Wild die", key, "none", owner, "Wild die")
    words = panel.only_while(partial(draft.get, key), "is rolled too, and the higher counts")
    panel.row("Wild die", stat, words, only_while=lambda: draft.get(key) or not draft.get((*path, "under")))
