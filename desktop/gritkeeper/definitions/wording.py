"""Puts a definition into words, for the editor's cards and for the printed reference."""

import re

from gritkeeper.definitions.expressions import Expression, with_names_replaced
from gritkeeper.definitions.model import Change, DamageLayer, Game, GameCheck, Rule, Stat, label_of
from gritkeeper.definitions.names import Path, general_names, names_at
from gritkeeper.domain.names import join_names, join_nonempty

REFILL_TIMES = {
    "turn": "as its turn starts",
    "round": "as each round starts",
    "fight": "after each fight",
    "rest": "on a rest",
    "long_rest": "on a long rest",
}
RULE_TIMES = {
    "hit": "After a hit",
    "heal": "After healing",
    "turn_start": "As its turn starts",
    "turn_end": "As its turn ends",
    "rest": "On a rest",
    "fight_end": "As the fight ends",
}
WEAR_TIMES = {
    "reached": "whenever damage reaches it",
    "absorbed": "whenever it stops any damage",
    "met": "when the damage is at least what it stops",
    "exceeded": "when damage gets past it",
}
_KIND_LABELS = {"scale": "Multiplier", "reduce": "Reduction", "add": "Extra damage", "convert": "Conversion"}
_SYMBOLS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "*": "×", "-": "−"}
_FACTORS = {"0": "Ignores", "1/2": "Halves", "2": "Doubles", "3": "Triples"}


def layer_label(game: Game, layer: DamageLayer) -> str:
    stat = layer.pool or layer.types or layer.table or (layer.wear and layer.wear.pool)
    if not stat and layer.kind == "reduce" and layer.by:
        stat = next((name for name in layer.by.names if name in game.stats), None)
    own = game.stat_label(stat) if stat in game.stats and stat else _KIND_LABELS.get(layer.kind, "Temporary health")
    return layer.label or own


def _sentences(*texts: str) -> str:
    return " ".join(f"{text[:1].upper()}{text[1:].rstrip('.')}." for text in texts if text)


class Wording:
    def __init__(self, game: Game) -> None:
        self._game = game
        places: tuple[Path, ...] = (("rules",), ("checks", "", "pass"), ("attack", "advantage_if"))
        self._words = {name: text for path in places for name, text in names_at(game, path).items()}
        self._words |= general_names(game)

    def expression(self, expression: Expression) -> str:
        """Return the formula with labels in place of its names: "Plating − pierce"."""
        text = re.sub(r"[<>=!]=|[*-]", lambda match: _SYMBOLS[match[0]], expression.text)
        return with_names_replaced(text, self._words).replace("not it is ", "it is not ")

    def layer(self, layer: DamageLayer) -> str:
        if layer.text:
            return layer.text
        wear = layer.wear
        wears = (
            wear and f"{self._game.stat_label(wear.pool)} drops by {self.expression(wear.by)} {WEAR_TIMES[wear.when]}"
        )
        return _sentences(
            self._effect_of(layer), wears or "", f"only if {self.expression(layer.when)}" if layer.when else ""
        )

    def _effect_of(self, layer: DamageLayer) -> str:
        label, by = self._game.stat_label, self.expression(layer.by) if layer.by else ""
        if layer.kind == "scale":
            what = f"the types in {label(layer.types)}" if layer.types else "the damage"
            verb = _FACTORS.get(by.replace(" ", ""))
            rounding = f", rounding {layer.round}" if "/" in by else ""
            return f"{verb} {what}{rounding}" if verb else f"multiplies {what} by {by}{rounding}"
        if layer.table:
            verb = "loses" if layer.kind == "reduce" else "gains"
            return f"each type of damage {verb} its number in {label(layer.table)}"
        if layer.by:
            return f"takes {by} off the hit" if layer.kind == "reduce" else f"adds {by} to the hit"
        if layer.to:
            return f"the hit becomes {self.expression(layer.to)}"
        if layer.bands is not None:
            bands = ", ".join(map(self.expression, layer.bands)) or "none"
            return f"the hit becomes 1 point for each of these that it reaches: {bands}"
        if layer.pool and layer.lives:
            refills = f"When it runs out, {label(layer.lives)} drops by 1 and, if any is left, it is full again"
            return f"{label(layer.pool)} takes the damage. {refills}"
        if layer.pool:
            is_last = layer.pool == self._game.health
            return f"{label(layer.pool)} takes {'the damage' if is_last else 'what it can, and the rest goes on'}"
        return "temporary health takes what it can"

    def pool(self, stat: Stat) -> str:
        """Return what is special about a pool, or "" if nothing is."""
        refills = ""
        if stat.refill:
            amount = f"regains {self.expression(stat.refill_by)}" if stat.refill_by else "is full again"
            refills = f"it {amount} {REFILL_TIMES[stat.refill]}"
        return _sentences(
            f"its maximum is {self.expression(stat.max)}" if stat.max else "",
            "it starts empty" if stat.start == "empty" else "",
            "" if stat.floor.text == "0" else f"it goes down to {self.expression(stat.floor)}",
            refills,
        )

    def rule(self, rule: Rule) -> str:
        check = f"roll {label_of(rule.check, self._game.checks[rule.check])}" if rule.check else ""
        return rule.text or _sentences(
            f"{RULE_TIMES[rule.on]}{', ' if rule.only_if else ': '}{self._change(rule, check)}"
        )

    def _change(self, change: Change, also: str = "") -> str:
        effects = [f"{self._game.stat_label(id_)} becomes {self.expression(to)}" for id_, to in change.set.items()]
        effects += [f"it gets {name}" for name in change.give] + [f"{name} ends" for name in change.clear]
        effects += ["its concentration ends"] if change.ends_concentration else []
        effects += [f"“{change.remind}” is shown"] if change.remind else []
        text = join_names([*effects, *filter(None, [also])]) or "nothing happens"
        return f"if {self.expression(change.only_if)}: {text}" if change.only_if else text

    def check(self, check: GameCheck) -> str:
        bonus = "" if check.bonus.text == "0" else f" + {self.expression(check.bonus)}"
        roll = f"{check.dice}{bonus} passes on {self.expression(check.against)} or {'less' if check.under else 'more'}"
        passing = "; ".join(map(self._change, check.on_pass))
        failing = join_nonempty("; ", *map(self._change, check.on_fail), "its concentration ends" * check.concentration)
        return check.text or _sentences(
            roll, passing and f"on a pass, {passing}", failing and f"on a failure, {failing}"
        )

    def attack(self) -> str:
        attack = self._game.attack
        if attack is None:
            return ""
        return _sentences(
            f"{attack.dice} and the attack's bonus must reach {self.expression(attack.against)}",
            f"a natural {attack.critical_from} or more is a critical hit" if attack.critical_from else "",
            f"a natural {attack.miss_up_to} or less misses" if attack.miss_up_to else "",
            "a critical hit rolls its damage dice twice" if attack.critical_doubles_dice else "",
            "with advantage or disadvantage, roll twice and keep the better or the worse" if attack.advantage else "",
        )

    def saves(self) -> str:
        saves = self._game.saves
        if saves is None:
            return ""
        return _sentences(
            f"{saves.dice} and the save's bonus must reach the DC", "success takes half or nothing, as the attack says"
        )
