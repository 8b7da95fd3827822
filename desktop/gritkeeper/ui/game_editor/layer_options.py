"""The options on the card of a layer: the plain ones of its piece, or else every key of the layer."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from gritkeeper.definitions.editing import piece_options as options
from gritkeeper.definitions.editing.clauses import stat_amounts
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.pieces import piece_at, threshold_of
from gritkeeper.definitions.editing.references import Json, used_within
from gritkeeper.definitions.names import Path
from gritkeeper.definitions.wording import WEAR_TIMES
from gritkeeper.domain.values import Refusal
from gritkeeper.ui.game_editor.fields import ChoiceField, NumberField, Option, TextField, TickField, label_option
from gritkeeper.ui.game_editor.formula_fields import AmountField, ClausesField, FormulaField
from gritkeeper.ui.game_editor.panel import Panel
from gritkeeper.ui.game_editor.shared_options import (
    NAME_IN_LOG,
    condition_field,
    floor_row,
    name_row,
    refill_row,
    taken_row,
    wording_row,
)

_KINDS = {
    "scale": "multiplies the damage",
    "reduce": "takes some damage off",
    "add": "adds damage",
    "convert": "turns the damage into another number",
    "pool": "lets a pool take the damage",
    "temp": "spends temporary health",
}
_FACTORS = {"0": "ignored", "1/2": "halved", "3/2": "one and a half times as much", "2": "doubled", "3": "tripled"}
_FLAT = {options.FLAT_LESS: "less, by a number for each type", options.FLAT_MORE: "more, by a number for each type"}
_FATES = {
    None: "it fights on",
    "down": "it is down",
    "enemy dead": "it is down, and dead if an enemy",
    "dead": "it is dead",
}
_WEAR = dict[str | None, str]([(None, "never"), *WEAR_TIMES.items()])


def _new_mark(draft: GameDraft, clause: str = "{}") -> str:
    return clause.format(draft.add(("inputs",), "Special", kind="switch"))


class LayerOptions:
    """Fills a panel for one layer."""

    def __init__(self, panel: Panel, index: int) -> None:
        self._panel, self._draft, self._index = panel, panel.draft, index
        self._path: Path = ("layers", index)

    @property
    def _layer(self) -> Json:
        layer: Json = self._draft.get(self._path)
        return layer

    def _key(self, *keys: str | int, default: Any = None) -> Option:
        return self._panel.key(*self._path, *keys, default=default)

    def fill_plainly(self) -> None:
        fill = {
            **dict.fromkeys(("shield", "meter", "health", "wounds", "second"), self._pool),
            **dict.fromkeys(("resistance", "weakness", "immunity"), self._by_type),
            **dict.fromkeys(("armor", "ablating"), self._armor),
            "marked": self._multiplier,
            "threshold": self._threshold,
            "bands": self._bands,
            "steps": self._steps,
            "temp": self._temp,
        }
        fill[piece_at(self._draft, self._index)]()
        self._applies_rows()

    def _label_row(self, title: str = "Name") -> None:
        self._panel.row(title, TextField(title, self._key("label"), NAME_IN_LOG))

    def _stat_name_rows(self, id_: str) -> Path:
        """Add the row that names the layer's own stat, and return that stat's path."""
        stat = self._draft.path_of("stats", id_)
        name_row(self._panel, stat)
        if self._layer.get("label", self._draft.label(stat)) != self._draft.label(stat):
            self._label_row("In the log")
        return stat

    def _applies_rows(self) -> None:
        draft = self._draft
        new_marks = {
            partial(_new_mark, draft, "not {}"): "the hit does not have a new mark…",
            partial(_new_mark, draft): "the hit has a new mark…",
        }
        self._panel.row("Applies", ClausesField("Applies", self._key("when"), "to every hit", lambda: new_marks))
        marks = [id_ for table, id_ in used_within(draft.data, self._path) if table == "inputs"]
        for number, id_ in enumerate(marks, 1):
            name = "The mark's name" if number == 1 else f"Mark {number}'s name"
            name_row(self._panel, draft.path_of("inputs", id_), name)

    def _pool(self) -> None:
        panel, draft, index = self._panel, self._draft, self._index
        stat = self._stat_name_rows(self._layer["pool"])
        pool = partial(draft.id_at, stat)
        refill_row(panel, stat)

        fate = panel.option(lambda: options.fate_of(draft, pool()), lambda to: options.set_fate(draft, pool(), to))
        given = condition_field("With none left, it gets the condition", panel.key(*stat, "at_zero"))
        given.setFixedWidth(120)
        panel.row("With none left", ChoiceField("With none left", fate, _FATES), "and gets", given)
        is_health = draft.get((*stat, "column")) == "health" or pool() == draft.data["health"]
        if is_health or draft.get((*stat, "floor")):
            floor_row(panel, stat)
        has_lives = panel.option(lambda: "lives" in self._layer, partial(options.set_has_lives, draft, index))
        boxes = TickField("Drawn as boxes", panel.key(*stat, "boxes", default=False))
        panel.row(
            "",
            TickField("Refills at the cost of a wound", has_lives),
            panel.only_while(lambda: not draft.get((*stat, "shows_taken")), boxes),
        )
        if is_health:
            taken_row(panel, stat)
        if draft.kind_of(self._layer.get("lives")):
            lives = draft.path_of("stats", self._layer["lives"])
            name_row(panel, lives, "Wounds' name")
            panel.row("", TickField("The wounds count up from 0", panel.key(*lives, "shows_taken", default=False)))

    def _part(self, read: Callable[[GameDraft, Json], Any], key: str, field: str) -> Option:
        """Return the option for one field of an `Armor` or a `Steps`, whose formula the layer has under this key."""

        def put(value: Any) -> None:
            if field in ("cap", "size") and value is not None and not (isinstance(value, int) and value > 0):
                raise Refusal("This must be a whole number above 0.")
            old = read(self._draft, self._layer)
            new = old._replace(**{field: value})
            self._draft.put((*self._path, key), new.formula)
            if isinstance(old, options.Steps) and self._key("reach", "at").get() == old.number:
                self._key("reach", "at").put(new.number)

        return self._panel.option(lambda: getattr(read(self._draft, self._layer), field), put)

    def _armor(self) -> None:
        panel, draft = self._panel, self._draft
        part = partial(self._part, options.armor_of, "by")
        stat = self._stat_name_rows(part("stat").get())
        wears = partial(draft.get, (*self._path, "wear"))
        wear = panel.option(
            lambda: wears().get("when", "reached") if wears() else None,
            lambda when: options.set_wear(draft, self._index, draft.id_at(stat), when),
        )

        def amounts() -> dict[Any, str]:
            id_ = draft.id_at(stat)
            return {None: "1", id_: "all of it", f"min(damage, {id_})": "as much as it stops"}

        panel.row("Wears", ChoiceField("Wears", wear, _WEAR))
        panel.row("Wears by", AmountField("Wears by", self._key("wear", "by"), amounts, empty=None), only_while=wears)
        mends = {None: "never", "fight": "after each fight", "rest": "on any rest", "long_rest": "on a long rest"}
        mending = panel.option(partial(draft.get, (*stat, "refill")), partial(options.set_refill, draft, stat))
        mends |= {"turn": "each turn", "round": "each round"}
        panel.row("Is mended", ChoiceField("Is mended", mending, mends), only_while=wears)
        cap = NumberField("Stops at most", part("cap"), "any")
        panel.row("Stops at most", cap, TickField("Pierce goes through it", part("is_pierced")))
        new_mark = partial(_new_mark, draft)

        def marks() -> dict[Any, str]:
            own = {id_: f"if the hit is marked {name}" for id_, name in draft.labels("inputs", "switch").items()}
            return {None: "never", **own, new_mark: "if the hit has a new mark…"}

        panel.row("Counts half", ChoiceField("Counts half", part("halved_by"), marks))

    def _rounding_row(self) -> None:
        rounding = ChoiceField("Rounds", self._key("round", default="down"), {"down": "down", "up": "up"})

        def is_needed() -> bool:
            return self._layer["kind"] == "scale" and not self._layer.get("by", "").isdigit()

        self._panel.row("Rounds", rounding, only_while=is_needed)

    def _by_type(self) -> None:
        panel, draft = self._panel, self._draft
        self._label_row()

        def set_effect(effect: str) -> None:
            count = len(draft.data["stats"])
            options.set_effect_by_type(draft, self._index, effect)
            if len(draft.data["stats"]) != count:
                draft.mark_reshaped()

        effect = panel.option(lambda: options.effect_by_type(self._layer), set_effect, (*self._path, "by"))
        panel.row("That damage is", ChoiceField("That damage is", effect, _FACTORS | _FLAT))
        self._rounding_row()
        name_row(panel, draft.path_of("stats", self._layer.get("types") or self._layer["table"]), "On a statblock")

    def _multiplier(self) -> None:
        self._label_row()
        self._panel.row("The damage is", AmountField("The damage is", self._key("by"), _FACTORS, "multiplied by…"))
        self._rounding_row()

    def _threshold(self) -> None:
        stat = self._stat_name_rows(threshold_of(self._draft, self._layer) or "")
        self._reach_rows(partial(self._draft.id_at, stat))

    def _reach_rows(self, number: Callable[[], str], *more: tuple[str, QWidget]) -> None:
        """Add the rows for the condition that a hit gives if it reaches the layer's number."""
        panel, reach = self._panel, self._key("reach")
        gives = self._key("reach", "give")._replace(
            put=lambda name: options.set_reach_condition(self._draft, self._index, name, number())
        )
        panel.row("Reaching it gives", condition_field("Reaching it gives", gives))
        for title, field in more:
            panel.row(title, field, only_while=reach.get)
        again = TickField(
            "If it has that already, the hit costs at least 1", self._key("reach", "again", default=False)
        )
        panel.row("", again, only_while=lambda: reach.get() and (again.option.get() or "bands" not in self._layer))

    def _bands(self) -> None:
        panel, draft = self._panel, self._draft
        self._label_row()
        for index, band in enumerate(self._layer["bands"]):
            path, title = (*self._path, "bands", index), f"{index + 1} lost from"
            remove = panel.button(
                "×", partial(options.remove_band, draft, self._index, index), f"Remove band {index + 1}"
            )
            if draft.kind_of(band):
                panel.row(
                    title, "the stat", TextField(title, label_option(draft, draft.path_of("stats", band))), remove
                )
            else:
                panel.row(title, FormulaField(title, panel.key(*path), empty=""), "damage", remove)
        panel.row("", panel.button("+ Add a band", partial(options.add_band, draft, self._index)))

        def bands() -> dict[Any, str]:
            return {band: f"{count} or more" for count, band in enumerate(self._layer["bands"], 1)}

        if self._layer["bands"]:
            costs = ChoiceField("If the hit costs", self._key("reach", "at"), bands)
            self._reach_rows(lambda: self._layer["bands"][-1], ("If the hit costs", costs))

    def _steps(self) -> None:
        part = partial(self._part, options.steps_of, "to")
        self._stat_name_rows(part("stat").get())
        self._panel.row(
            "1 is lost for each", NumberField("1 is lost for each", part("size"), empty=""), "damage over it"
        )
        reaching = TickField("Reaching it already costs 1", part("counts_reaching"))
        self._panel.row("", reaching, TickField("Pierce lowers it", part("is_pierced")))
        self._reach_rows(part("number").get)

    def _temp(self) -> None:
        self._panel.note("Without this card, temporary health is spent just before health.")

    def fill_with_formulas(self) -> None:
        panel, draft, path = self._panel, self._draft, self._path
        self._label_row()

        def set_kind(kind: str) -> None:
            options.set_layer_kind(draft, self._index, kind)
            draft.mark_reshaped()

        panel.row("It", ChoiceField("What it does", panel.option(lambda: self._layer["kind"], set_kind), _KINDS))
        kind = self._layer["kind"]
        if kind == "scale":
            panel.row("By", FormulaField("By", self._key("by"), empty=""))
            panel.row("Of the types in", self._stat_choice("Of the types in", self._key("types"), "types", "any type"))
            self._rounding_row()
        elif kind in ("reduce", "add"):
            table = self._stat_choice("Or by the table", self._instead_of("table", "by", "1"), "table", "none")
            panel.row(
                "By", FormulaField("By", self._key("by"), empty=""), only_while=lambda: "table" not in self._layer
            )
            panel.row("Or by the table", table)
        elif kind == "convert":
            self._conversion_rows()
        elif kind == "pool":
            panel.row("Pool", ChoiceField("Pool", self._key("pool"), partial(draft.labels, "stats", "pool")))
            panel.row("Refills from", self._stat_choice("Refills from", self._key("lives"), "pool", "nothing"))
        if kind == "reduce":
            self._wear_rows()
        self._reach_rows(
            lambda: "1", ("From", FormulaField("From this much damage", self._key("reach", "at"), empty=""))
        )
        panel.row("Only if", FormulaField("Only if", self._key("when"), "always"))
        panel.row("Call the result", TextField("Call the result", self._key("as"), "a name for later formulas to use"))
        wording_row(panel, path)

    def _stat_choice(self, name: str, option: Option, kind: str, unset: str) -> ChoiceField:
        return ChoiceField(name, option, lambda: {None: unset, **self._draft.labels("stats", kind)})

    def _instead_of(self, key: str, other: str, other_start: str) -> Option:
        """Return the option for a key that the layer has only while it lacks the other one."""

        def put(value: Any) -> None:
            self._key(key).put(value)
            self._key(other).put(self._layer.get(other, other_start) if value is None else None)

        return self._key(key)._replace(put=put)

    def _conversion_rows(self) -> None:
        panel, draft, bands = self._panel, self._draft, self._instead_of("bands", "to", "damage")

        def use_bands(has_bands: bool) -> None:
            bands.put(["1"] if has_bands else None)
            draft.mark_reshaped()

        panel.row(
            "", TickField("Count the bands that it reaches", panel.option(lambda: "bands" in self._layer, use_bands))
        )
        if "bands" not in self._layer:
            panel.row("It becomes", FormulaField("It becomes", self._key("to"), empty=""))
            return
        for index in range(len(self._layer["bands"])):
            path, title = (*self._path, "bands", index), f"Band {index + 1}"
            amount = AmountField(title, panel.key(*path), lambda: stat_amounts(draft.outline))
            panel.row(title, amount, panel.button("×", partial(draft.remove, path), f"Remove band {index + 1}"))
        panel.row("", panel.button("+ Add a band", partial(draft.insert, (*self._path, "bands"), "1")))

    def _wear_rows(self) -> None:
        panel, wear = self._panel, self._key("wear")
        pool = self._key("wear", "pool")._replace(put=lambda id_: wear.put(id_ and (wear.get() or {}) | {"pool": id_}))
        panel.row("Wears down", self._stat_choice("Wears down", pool, "pool", "nothing"))
        when = ChoiceField("Wears", self._key("wear", "when", default="reached"), WEAR_TIMES)
        panel.row("Wears", when, only_while=wear.get)
        panel.row("Wears by", FormulaField("Wears by", self._key("wear", "by"), "1"), only_while=wear.get)
