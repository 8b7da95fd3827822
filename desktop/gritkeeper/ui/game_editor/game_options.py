"""The options that belong to a game as a whole: its rolls, when a combatant is down or dead, and its description."""

from functools import partial

from gritkeeper.definitions.editing import starters
from gritkeeper.definitions.editing.clauses import stat_amounts
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.names import Path
from gritkeeper.domain.ruleset.campaign_rules import TYPE_PRESETS
from gritkeeper.ui.game_editor.fields import ChoiceField, ListField, NumberField, TextField, TickField, label_option
from gritkeeper.ui.game_editor.formula_fields import AmountField, ClausesField
from gritkeeper.ui.game_editor.panel import Panel
from gritkeeper.ui.game_editor.shared_options import sentence_row

_DICE_WIDTH = 72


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
    others = draft.labels("stats", "number", "pool")
    unused = {id_: name for id_, name in others.items() if id_ not in draft.get(("saves", "stats"), ())}
    use = panel.option(lambda: None, lambda id_: id_ and draft.insert(("saves", "stats"), id_))
    existing = ChoiceField("Save with a stat", use, {None: "or save with a stat that the game has…", **unused})
    panel.row("", panel.button("+ Add a save", partial(starters.add_save, draft)), existing)


def _attack_rows(panel: Panel) -> None:
    draft, key = panel.draft, partial(panel.key, "attack")
    dice = TextField("Dice to hit", key("dice"), "1d20")
    dice.setFixedWidth(_DICE_WIDTH)
    against = AmountField("Against", key("against"), lambda: stat_amounts(draft.outline))
    panel.row("Roll", dice, "plus the attack's bonus, against", against)
    panel.row("Always misses", "on a natural", NumberField("Always misses on", key("miss_up_to"), "none"), "or less")
    panel.row("Critical hit", "on a natural", NumberField("Critical hit on", key("critical_from"), "none"), "or more")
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
    dice = TextField("Dice to save", panel.key("saves", "dice"), "1d20")
    dice.setFixedWidth(_DICE_WIDTH)
    panel.row("Roll", dice, "plus the save, against the attack's DC")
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
    health = ChoiceField("Healing raises", panel.key("health"), partial(draft.labels, "stats", "pool"))
    panel.row("Healing raises", health)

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
