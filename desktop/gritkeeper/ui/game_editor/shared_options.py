"""Rows that several kinds of card have."""

from functools import partial
from typing import Any

from gritkeeper.definitions.editing.clauses import new_levels
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.piece_options import set_refill
from gritkeeper.definitions.field_types import MAX_SENTENCE_LENGTH
from gritkeeper.definitions.names import Path
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.game_editor.fields import ChoiceField, ListField, Option, TextField, TickField, label_option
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
