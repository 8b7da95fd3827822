"""The options on the cards that are not layers: stats, inputs, states, rules, checks, rests and conditions."""

from functools import partial
from typing import Any, get_args

from gritkeeper.definitions.editing.clauses import stat_amounts
from gritkeeper.definitions.editing.draft import GameDraft, free_name
from gritkeeper.definitions.editing.piece_options import set_stat_kind
from gritkeeper.definitions.editing.pieces import add_layer_for_input
from gritkeeper.definitions.editing.references import uses_of
from gritkeeper.definitions.editing.starters import set_input_kind
from gritkeeper.definitions.model import Meaning
from gritkeeper.definitions.names import Path
from gritkeeper.definitions.wording import RULE_TIMES
from gritkeeper.ui.game_editor.fields import ChoiceField, ListField, NumberField, TextField, TickField, label_option
from gritkeeper.ui.game_editor.formula_fields import AmountField, ClausesField
from gritkeeper.ui.game_editor.panel import Panel
from gritkeeper.ui.game_editor.shared_options import (
    NAME_IN_LOG,
    change_rows,
    condition_field,
    dice_field,
    floor_row,
    how_dice_count_row,
    name_row,
    refill_row,
    roll_row,
    sentence_row,
    taken_row,
    wild_die_row,
    wording_row,
)

STAT_KINDS = {
    "number": "a number",
    "pool": "a pool",
    "die": "a die, or several",
    "switch": "a switch",
    "types": "a list of damage types",
    "table": "a number for each damage type",
}
INPUT_KINDS = {"switch": "a mark", "number": "a number", "choice": "a choice", "die": "a die"}
_COLUMNS = {
    "guard": "the table, with shields and the number to hit",
    "armor": "the table, with armor",
    "health": "the table, with health",
}
_LIST_MEANINGS = {
    "resist": "resistances",
    "vulnerable": "vulnerabilities",
    "immune": "immunities",
    "condition_immune": "immunities to conditions",
}
_NUMBER_MEANINGS = {each: each for each in get_args(Meaning) if each not in _LIST_MEANINGS} | {
    "armor_class": "armor class"
}


def _reshaping(draft: GameDraft, path: Path, kind: str) -> None:
    set_stat_kind(draft, path, kind)
    draft.mark_reshaped()


def stat_options(panel: Panel, index: int) -> None:
    draft, path = panel.draft, ("stats", index)
    kind, default = draft.get((*path, "kind"), "number"), panel.key(*path, "default")
    name_row(panel, path)
    kinds = panel.option(lambda: kind, partial(_reshaping, draft, path), (*path, "kind"))
    panel.row("It is", ChoiceField("It is", kinds, STAT_KINDS))
    if kind == "pool":
        given = {None: "what the statblock gives"}
        panel.row("Maximum", AmountField("Maximum", panel.key(*path, "max"), given, empty=None))
    if kind == "switch":
        panel.row("", TickField("On, unless the statblock says otherwise", panel.key(*path, "default", default=False)))
    elif kind == "types":
        panel.row("Default", ListField("Default", default, "none"))
    elif kind == "die":
        panel.row("Default", dice_field("Default", default, "none"), "if the statblock gives none")
        panel.note("A statblock gives it as d8 or 2d6, say. Have it rolled under Rolls or Checks.")
    elif kind == "table":
        as_text = default._replace(get=lambda: _table_text(default.get()))
        panel.row("Default", TextField("Default", as_text, "such as fire 5, all 2", length=4000))
    else:
        number = NumberField("Default", default, "0")
        panel.row("Default", number, "if the statblock gives none", only_while=lambda: not draft.get((*path, "max")))
    if kind == "pool":
        starts = ChoiceField("Starts", panel.key(*path, "start", default="full"), {"full": "full", "empty": "empty"})
        panel.row("Starts", starts, TickField("Drawn as boxes", panel.key(*path, "boxes", default=False)))
        refill_row(panel, path)
        floor_row(panel, path)
        panel.row("With none left", condition_field("With none left, it gets", panel.key(*path, "at_zero")))
        taken_row(panel, path)
    if kind in ("number", "pool"):
        unset = "the inspector, as a counter" if kind == "pool" else "wherever suits its use"
        panel.row("Shown in", ChoiceField("Shown in", panel.key(*path, "column"), {None: unset, **_COLUMNS}))
        if kind == "pool":
            shown_if = ClausesField("Shown only if", panel.key(*path, "shown_if"), "always")
            panel.row("Shown only if", shown_if, only_while=lambda: not draft.get((*path, "column")))
        usual = f"as usual: {'they see' if kind == 'pool' else 'they do not see'} an enemy's"
        secrets = {None: usual, False: "they see an enemy's", True: "they do not see an enemy's"}
        panel.row("The players", ChoiceField("The players", panel.key(*path, "secret"), secrets))
    if kind in ("number", "pool", "types"):
        meanings: dict[Any, str] = {None: "nothing", **(_LIST_MEANINGS if kind == "types" else _NUMBER_MEANINGS)}
        panel.row("Imports fill in", ChoiceField("Imports fill in", panel.key(*path, "means"), meanings))
    sentence_row(panel, "Help", (*path, "help"), "Shown in the statblock's form")


def _table_text(table: Any) -> Any:
    return ", ".join(f"{type_} {number}" for type_, number in table.items()) if isinstance(table, dict) else table


def _rename_choice(draft: GameDraft, path: Path, name: str) -> None:
    default = (*path[:-2], "default")
    was_default = draft.get(default) == draft.id_at(path)
    draft.set_key(path, name)
    if was_default:
        draft.put(default, name)


def _add_choice(draft: GameDraft, path: Path) -> None:
    choices = draft.get(path, {})
    highest = max((number for number in choices.values() if isinstance(number, int)), default=-1)
    draft.add_key(path, free_name("Choice", choices), highest + 1)


def _input_rows(panel: Panel, path: Path, prefix: str = "") -> None:
    """Add the rows that an input of a hit and an input of a rest both have, but for the name."""
    draft, kind = panel.draft, panel.draft.get((*path, "kind"), "number")
    kinds = panel.option(lambda: kind, partial(set_input_kind, draft, path), (*path, "kind"))
    panel.row("It is", ChoiceField(f"{prefix}It is", kinds, INPUT_KINDS))
    if kind == "die":
        panel.row("Dice", dice_field(f"{prefix}Dice", panel.key(*path, "dice"), "1d6", empty=""))
        how_dice_count_row(panel, (*path, "dice"), prefix)
    for index in range(len(draft.get((*path, "choices"), ()))):
        entry, name = (*path, "choices", index), f"{prefix}Choice {index + 1}"
        text = TextField(
            name, panel.option(partial(draft.id_at, entry), partial(_rename_choice, draft, entry)), empty=""
        )
        number = NumberField(f"{name} counts as", panel.key(*entry), empty="")
        remove = panel.button("×", partial(draft.remove, entry), f"Remove {name}")
        panel.row("" if index else "Choices", text, "counts as", number, remove)
    if kind == "choice":
        panel.row("", panel.button("+ Add a choice", partial(_add_choice, draft, (*path, "choices"))))
    sentence_row(panel, f"{prefix}Help", (*path, "help"), "Shown beside it")


def input_options(panel: Panel, index: int) -> None:
    draft, path = panel.draft, ("inputs", index)
    kind, default = draft.get((*path, "kind"), "number"), panel.key(*path, "default")
    name_row(panel, path)
    _input_rows(panel, path)
    if kind != "switch":

        def add_layer(effect: str) -> None:
            add_layer_for_input(draft, draft.id_at(path), effect)

        less = panel.button("Take it off each hit", partial(add_layer, "reduce"))
        more = panel.button("Add it to each hit", partial(add_layer, "add"))
        panel.row("In the stack", less, more, only_while=lambda: not uses_of(draft.data, "inputs", draft.id_at(path)))
    usual = "at each hit" if kind in ("choice", "die") else "no: you set it in the tray"
    asked = {None: usual, "attacker": "the attacker, at each hit", "target": "the target, at each hit"}
    panel.row("Ask", ChoiceField("Ask", panel.key(*path, "asked"), asked))
    panel.row("Ask only if", ClausesField("Ask only if", panel.key(*path, "when"), "always"))
    if kind == "switch":
        panel.row(
            "", TickField("It starts ticked, and a forecast says yes", panel.key(*path, "default", default=False))
        )
    elif kind == "choice":

        def choices() -> dict[Any, str]:
            return {None: "the first", **{name: name for name in draft.get((*path, "choices"), ())}}

        panel.row("Starts as", ChoiceField("Starts as", default, choices), "in the prompt and in a forecast")
    else:
        panel.row("Starts as", NumberField("Starts as", default, "0"), "in the prompt and in a forecast")


def state_options(panel: Panel, index: int) -> None:
    draft, path = panel.draft, ("states", index)
    word = panel.option(partial(draft.id_at, path), partial(draft.set_key, path))
    panel.row("Word", TextField("Word", word, empty=""))
    formula = panel.key(*path)
    panel.row(
        "Shown while", ClausesField("Shown while", formula._replace(put=lambda to: formula.put(to or "")), "choose…")
    )


def rule_options(panel: Panel, index: int) -> None:
    draft, path = panel.draft, ("rules", index)
    panel.row("Name", TextField("Name", panel.key(*path, "label"), NAME_IN_LOG))
    times = {time: words[:1].lower() + words[1:] for time, words in RULE_TIMES.items()}
    panel.row("When", ChoiceField("When", panel.key(*path, "on"), times))
    change_rows(panel, path)
    new_check = partial(draft.add, ("checks",), "Check", against="10")

    def checks() -> dict[Any, str]:
        return {None: "no check", **draft.labels("checks"), new_check: "a new check, set up under Checks"}

    panel.row("Calls for", ChoiceField("Calls for", panel.key(*path, "check"), checks))
    wording_row(panel, path)


def check_options(panel: Panel, index: int) -> None:
    draft, path = panel.draft, ("checks", index)
    name_row(panel, path)

    def bonuses() -> dict[Any, str]:
        return {None: "nothing", **stat_amounts(draft.outline)}

    roll_row(panel, path, "Dice", "its", "Spirit")
    how_dice_count_row(panel, (*path, "dice"))
    wild_die_row(panel, path, "its")
    panel.row("Plus", AmountField("Bonus", panel.key(*path, "bonus"), bonuses, empty=None))
    against = AmountField("Against", panel.key(*path, "against"), lambda: stat_amounts(draft.outline))
    panel.row("Against", against)
    passes = {False: "that or more", True: "that or less"}
    panel.row("Passes on", ChoiceField("Passes on", panel.key(*path, "under", default=False), passes))
    panel.row("Only while", ClausesField("Only while", panel.key(*path, "when"), "at any time"))
    concentration = panel.key(*path, "concentration", default=False)
    panel.row("", TickField("It is to keep concentration, which a failure ends", concentration))
    wording_row(panel, path)
    for key, title in (("pass", "On a pass"), ("fail", "On a failure")):
        for number in range(len(draft.get((*path, key), ()))):
            outcome, prefix = (*path, key, number), f"{title} {number + 1}: "
            panel.heading(f"{title}, then" if number else title)
            name = TextField(f"{prefix}Name", panel.key(*outcome, "label"), NAME_IN_LOG)
            panel.row("Name", name, panel.button("×", partial(draft.remove, outcome), f"{prefix}Remove"))
            change_rows(panel, outcome, prefix)
    add_pass, add_fail = (partial(_add_outcome, draft, (*path, key)) for key in ("pass", "fail"))
    panel.row("", panel.button("+ What a pass does", add_pass), panel.button("+ What a failure does", add_fail))


def _add_outcome(draft: GameDraft, path: Path) -> None:
    draft.insert(path, {})


def rest_options(panel: Panel, index: int) -> None:
    draft, path = panel.draft, ("rests", index)
    name_row(panel, path)
    panel.row("", TickField("It is a long rest", panel.key(*path, "long", default=True)))
    panel.row("Only if", ClausesField("Only if", panel.key(*path, "when"), "anyone can take it"))
    for number in range(len(draft.get((*path, "inputs"), ()))):
        entry, prefix = (*path, "inputs", number), f"{number + 1}: "
        panel.heading("It asks for")
        remove = panel.button("×", partial(draft.remove, entry), f"{prefix}Remove")
        panel.row("Name", TextField(f"{prefix}Name", label_option(draft, entry)), remove)
        _input_rows(panel, entry, prefix)
    panel.row(
        "", panel.button("+ Ask for a number, for a rule to use", partial(draft.add, (*path, "inputs"), "Healing"))
    )


def condition_options(panel: Panel, index: int) -> None:
    draft, path = panel.draft, ("conditions", index)
    name = panel.key(*path, "name")

    def rename(new: str) -> None:
        was_there = name.get() in (kind.name for kind in draft.start.conditions or ())
        if was_there and not draft.get((*path, "rule")):
            draft.put((*path, "rule"), name.get())  # so that formulas still know it
        if draft.get((*path, "rule")) == new:
            draft.put((*path, "rule"), None)
        name.put(new)

    panel.row("Name", TextField("Name", name._replace(put=rename), empty=""))
    panel.row("Reminder", TextField("Reminder", panel.key(*path, "effect"), "What it does, shown in the inspector"))
    panel.row("Lasts", NumberField("Lasts", panel.key(*path, "turns")), "turns, or until it is cleared")
    of_type = TextField("Of type", panel.key(*path, "type"), "untyped")
    panel.row("Ticks for", NumberField("Ticks for", panel.key(*path, "tick"), "0"), "damage, of type", of_type)
    sentence_row(panel, "Effect", (*path, "details"), "Such as Armor -2")
    panel.note("Once the game is saved, its page on the Rules screen has more options for each condition.")
