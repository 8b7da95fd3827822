"""The options that belong to a game as a whole: its rolls, when a combatant is down or dead, and its description."""

from functools import partial
from typing import Any

from gritkeeper.definitions.editing import starters
from gritkeeper.definitions.editing.clauses import stat_amounts
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.names import Path
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS
from gritkeeper.ui.game_editor.fields import ChoiceField, ListField, NumberField, TextField, TickField, label_option
from gritkeeper.ui.game_editor.formula_fields import AmountField, ClausesField
from gritkeeper.ui.game_editor.panel import Panel
from gritkeeper.ui.game_editor.shared_options import (
    dice_field,
    how_dice_count_row,
    roll_row,
    sentence_row,
    unmarked_dice,
    wild_die_row,
)


def roll_options(panel: Panel) -> None:
    draft = panel.draft
    panel.heading("Roll to hit")
    has_attack = panel.option(lambda: "attack" in draft.data, partial(starters.set_has_attack, draft))
    panel.row("", TickField("An attack must roll to hit, such as d20 against AC", has_attack))
    if "attack" in draft.data:
        _attack_rows(panel)
    panel.heading("Saves")
    panel.note("An attack may call for a save in place of a roll to hit. A target that saves takes half, or nothing.")
    if "saves" in draft.data:
        _save_rows(panel)
    others = draft.labels("stats", "number", "pool", "die")
    unused = {id_: name for id_, name in others.items() if id_ not in draft.get(("saves", "stats"), ())}
    use = panel.option(lambda: None, lambda id_: id_ and draft.insert(("saves", "stats"), id_))
    existing = ChoiceField("Save with a stat", use, {None: "or save with a stat that the game has…", **unused})
    panel.row("", panel.button("+ Add a save", partial(starters.add_save, draft)), existing)


def _attack_rows(panel: Panel) -> None:
    draft, key = panel.draft, partial(panel.key, "attack")
    roll_row(panel, ("attack",), "Dice to hit", "the attacker's", "Fighting")
    panel.row("", TickField("Each attack may give its own dice", key("own_dice", default=False)))
    how_dice_count_row(panel, ("attack", "dice"), "To hit: ")
    wild_die_row(panel, ("attack",), "the attacker's", "To hit: ")
    is_under = draft.get(("attack", "under"), False)
    ways = {False: "the roll plus the attack's bonus reaches", True: "the roll is at most the attack's number, less"}
    way = ChoiceField("It hits if", panel.option(lambda: is_under, partial(starters.set_rolls_under, draft)), ways)
    way.setFixedWidth(way.fontMetrics().horizontalAdvance(ways[True]) + 50)

    def amounts() -> dict[Any, str]:
        return {**({"0": "nothing"} if is_under else {}), **stat_amounts(draft.outline)}

    panel.row("It hits if", way, AmountField("Against", key("against"), amounts))
    miss = NumberField("Always misses on", key("miss_from" if is_under else "miss_up_to"), "none")
    critical = NumberField("Critical hit on", key("critical_up_to" if is_under else "critical_from"), "none")
    panel.row("Always misses", "on a natural", miss, "or more" if is_under else "or less")
    panel.row("Critical hit", "on a natural", critical, "or less" if is_under else "or more")
    panel.row("Also critical if", ClausesField("Also critical if", key("critical_if"), "never", joiner="or"))
    doubles = panel.option(
        lambda: starters.critical_layer(draft) is not None, partial(starters.set_critical_doubles, draft)
    )
    twice = TickField("Rolls its damage dice twice", key("critical_doubles_dice", default=False))
    panel.row("A critical hit", twice, TickField("Doubles the damage", doubles))
    has_advantage = partial(draft.get, ("attack", "advantage"))
    advantage = panel.option(has_advantage, partial(starters.set_has_advantage, draft), ("attack", "advantage"))
    panel.row("Advantage", TickField("The die may be rolled twice, to keep the better or the worse", advantage))
    for title, name in (("Advantage if", "advantage_if"), ("Disadvantage if", "disadvantage_if")):
        panel.row(title, ClausesField(title, key(name), "only when you say so", joiner="or"), only_while=has_advantage)


def _save_rows(panel: Panel) -> None:
    draft = panel.draft
    dice = dice_field("Dice to save", unmarked_dice(panel, ("saves", "dice")))
    panel.row("Roll", dice, "plus the save, or the save itself if it is a die, against the attack's DC")
    how_dice_count_row(panel, ("saves", "dice"), "To save: ")
    wild_die_row(panel, ("saves",), "its", "To save: ")
    for index in range(len(draft.data["saves"]["stats"])):
        _rows_of_one_save(panel, index)


def _rows_of_one_save(panel: Panel, index: int) -> None:
    draft, title = panel.draft, f"Save {index + 1}"
    stat = draft.path_of("stats", draft.get(("saves", "stats", index)))
    remove = panel.button("×", partial(starters.remove_save, draft, index), f"Remove save {index + 1}")
    panel.row(title, TextField(title, label_option(draft, stat)), remove)

    def path() -> Path:
        return "saves", "fail_if", draft.id_at(stat)

    fails = panel.option(lambda: draft.get(path()), lambda formula: draft.put(path(), formula), path())
    panel.row("It fails at once if", ClausesField(f"{title} fails at once if", fails, "never", joiner="or"))


def down_options(panel: Panel) -> None:
    draft = panel.draft
    health = ChoiceField("Healing restores", panel.key("health"), partial(draft.labels, "stats", "pool"))
    panel.row("Healing restores", health)

    def deaths() -> dict[str, str]:
        id_ = draft.data["health"]
        label = draft.label(("stats", id_))
        return {f"{id_} <= 0": f"{label} is at 0", f"{id_} <= 0 and not is_party": f"{label} is at 0, for an enemy"}

    panel.row("Down if", ClausesField("Down if", panel.key("down"), "its health is at 0", lambda: {"0": "never"}, "or"))
    panel.row("Dead if", ClausesField("Dead if", panel.key("dead"), "never: it is only down", deaths, "or"))
    unable = ClausesField("Cannot attack if", panel.key("cannot_attack"), "it is down", joiner="or")
    panel.row("Cannot attack if", unable)
    panel.row(
        "", TickField("Ticks, such as Burning, go on while it is down", panel.key("ticks_when_down", default=False))
    )
    panel.heading("States")


def _add_types(draft: GameDraft, types: tuple[str, ...]) -> None:
    draft.put(("damage_types",), list(dict.fromkeys((*draft.get(("damage_types",), ()), *types))))


def general_options(panel: Panel) -> None:
    panel.heading("About the game")
    sentence_row(panel, "Description", ("description",), "One line, shown on its page")
    panel.heading("Damage types")
    panel.note("A fight in this game knows these types, as well as the campaign's own.")
    panel.row("Types", ListField("Damage types", panel.key("damage_types"), "With commas between"))
    presets = (
        panel.button(f"+ {name}", partial(_add_types, panel.draft, types)) for name, types in TYPE_PRESETS.items()
    )
    panel.row("", *presets)
    panel.heading("Initiative")
    panel.note("The campaign takes these dice when you use the game for new combatants.")
    panel.row("Enemies roll", TextField("Enemies roll initiative with", panel.key("initiative"), "the campaign's dice"))
