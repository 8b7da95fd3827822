"""Puts a definition into words, for the editor's cards and for the printed reference."""

import re

from gritkeeper.definitions.expressions import Expression, parse_expression
from gritkeeper.definitions.formula_wording import FormulaWording, listed
from gritkeeper.definitions.model import (
    Change,
    DamageLayer,
    Game,
    GameCheck,
    Input,
    RestKind,
    Rolled,
    Rule,
    Stat,
    label_of,
)
from gritkeeper.definitions.names import (
    ATTACKER_PREFIX,
    IS_DOWN,
    RANGED,
    Path,
    amount_label,
    condition_names,
    general_names,
    names_at,
)
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.names import join_nonempty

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
_FACTORS = {"0": "ignored", "1/2": "halved", "2": "doubled", "3": "tripled"}


def layer_label(game: Game, layer: DamageLayer) -> str:
    stat = layer.pool or layer.types or layer.table or (layer.wear and layer.wear.pool)
    if not stat and layer.kind == "reduce" and layer.by:
        stat = next((name for name in layer.by.names if name in game.stats), None)
    own = game.stat_label(stat) if stat in game.stats and stat else _KIND_LABELS.get(layer.kind, "Temporary health")
    return layer.label or own


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _sentences(*texts: str) -> str:
    return " ".join(f"{capitalized(text).rstrip('.')}." for text in texts if text)


def _formula_wording(game: Game) -> FormulaWording:
    places: tuple[Path, ...] = (("rules",), ("checks", "", "pass"), ("attack", "advantage_if"))
    amounts = {name: text for path in places for name, text in names_at(game, path).items()} | general_names(game)
    own = {*game.stats, *game.inputs}
    amounts |= {} if "damage" in own else {"damage": "the damage that is left"}
    amounts |= {f"{id_}_before": f"the earlier {amount_label(game, id_)}" for id_ in game.pools}
    for layer in game.layers:
        if layer.as_name:
            amounts[layer.as_name] = f"the damage after “{layer_label(game, layer)}”"
    conditions = condition_names(game)
    true_or_false = {"tick", "is_party", IS_DOWN, RANGED, *game.rests, *conditions}
    true_or_false |= {ATTACKER_PREFIX + name for name in conditions}
    clauses = {name: amounts[name] for name in true_or_false - own if " is " in amounts.get(name, "")}
    clauses |= {"tick": "the hit is a tick"} if "tick" in clauses else {}
    clauses |= {id_: f"it is “{amounts[id_]}”" for id_, stat in game.stats.items() if stat.kind == "switch"}
    for id_, each in game.inputs.items():
        if each.kind == "switch":
            clauses[id_] = f"“{amounts[id_]}” is chosen" if each.is_asked else f"the hit is marked “{amounts[id_]}”"
    return FormulaWording(amounts, clauses)


class Wording:
    def __init__(self, game: Game) -> None:
        self._game, self._formulas = game, _formula_wording(game)

    def expression(self, expression: Expression) -> str:
        """Return the formula as an amount, "Plating − pierce", or as a test if it can only be true or false."""
        return self._formulas.amount_or_test(expression)

    def test(self, expression: Expression) -> str:
        """Return the formula as something that is true or false: "HP is 0"."""
        return self._formulas.test(expression)

    def layer(self, layer: DamageLayer) -> str:
        if layer.text:
            return layer.text
        effect, wear, wears, reach = self._effect_of(layer), layer.wear, "", []
        if layer.reach:
            reach.append(f"a hit that reaches {self._formulas.amount(layer.reach.at)} here gives {layer.reach.give}")
            reach.append("if it has that already, such a hit costs at least 1" if layer.reach.again else "")
        if wear:
            wears = (
                f"{self._game.stat_label(wear.pool)} drops by {self._formulas.amount(wear.by)} {WEAR_TIMES[wear.when]}"
            )
        return _sentences(f"if {self.test(layer.when)}, {effect}" if layer.when else effect, wears, *reach)

    def _effect_of(self, layer: DamageLayer) -> str:
        label, by = self._game.stat_label, self._formulas.amount(layer.by) if layer.by else ""
        if layer.kind == "scale":
            what = f"damage of a type under “{label(layer.types)}”" if layer.types else "the damage"
            rounding = f", rounding {layer.round}" if "/" in by else ""
            return f"{what} is {_FACTORS.get(by, f'multiplied by {by}')}{rounding}"
        if layer.table:
            verb = "loses" if layer.kind == "reduce" else "gains"
            return f"each type of damage {verb} its number under “{label(layer.table)}”"
        if layer.by:
            if layer.kind == "add":
                return f"the hit gains {by}"
            own, has_pierce = by.removesuffix(" − pierce"), by.endswith(" − pierce")
            return f"it stops damage up to {own}{', less any pierce' if has_pierce else ''}"
        if layer.to:
            result = self._formulas.amount(layer.to)
            return f"the hit becomes {result}{', rounded down' if '/' in result and 'rounded' not in result else ''}"
        if layer.bands is not None:
            bands = "; ".join(map(self._formulas.amount, layer.bands)) or "none"
            return f"the hit becomes 1 point for each of these that it reaches: {bands}"
        return self._effect_of_pool(layer)

    def _effect_of_pool(self, layer: DamageLayer) -> str:
        label = self._game.stat_label
        if layer.pool and layer.lives:
            pool, lives = label(layer.pool), label(layer.lives)
            refills = f"Each time that it runs out, {lives} drops by 1. If any is left, {pool} is full again"
            if self._shows_taken(layer.lives):
                refills = (
                    f"Each time that it runs out, {lives} goes up by 1. Short of the maximum, {pool} is full again"
                )
            return f"the damage comes off {pool}. {refills}, and takes the rest"
        if layer.pool:
            is_last = layer.pool == next((each.pool for each in reversed(self._game.layers) if each.pool), layer.pool)
            if is_last:
                verb = "is added to" if self._shows_taken(layer.pool) else "comes off"
                return f"what is left {verb} {label(layer.pool)}"
            return f"{label(layer.pool)} takes what it can, and the rest goes on"
        return "any temporary health is spent first"

    def _shows_taken(self, id_: str) -> bool:
        return id_ in self._game.stats and self._game.stats[id_].shows_taken

    def stat(self, id_: str) -> str:
        """Return the stat's help and what is special about it, or "" if there is neither."""
        stat = self._game.stats[id_]
        return join_nonempty(" ", _sentences(stat.help), self.pool(stat) if stat.is_pool else "")

    def pool(self, stat: Stat) -> str:
        """Return what is special about a pool, or "" if nothing is."""
        refills, spent, recovered = "", "running out", "some of it is back"
        if stat.shows_taken:
            spent, recovered = "reaching its maximum", "it is below that again"
        if stat.refill:
            by_some, wholly = ("goes down by", "is cleared") if stat.shows_taken else ("regains", "is full again")
            amount = f"{by_some} {self._formulas.amount(stat.refill_by)}" if stat.refill_by else wholly
            refills = f"it {amount} {REFILL_TIMES[stat.refill]}"
        return _sentences(
            f"its maximum is {self._formulas.amount(stat.max)}" if stat.max else "",
            "it starts at 0" if stat.start == "empty" else "",
            "" if stat.floor.text == "0" else f"it goes down to {self._formulas.amount(stat.floor)}",
            refills,
            "it counts up from 0" if stat.shows_taken else "",
            f"{spent} gives {stat.at_zero}, until {recovered}" if stat.at_zero else "",
        )

    def input(self, input_: Input) -> str:
        kinds = {"switch": "yes or no", "number": "a number", "die": f"a roll of {input_.dice}"}
        choices = [f"{label} ({number})" for label, number in input_.choices.items()]
        what = kinds.get(input_.kind) or listed(choices, "or")
        what += ", from the target" if input_.asked == "target" else ""
        return _sentences(f"{what}, if {self.test(input_.when)}" if input_.when else what, input_.help)

    def states(self) -> list[tuple[str, str]]:
        """Return each word for how a combatant stands, with when it applies."""
        game = self._game
        is_spent = "is at its maximum" if self._shows_taken(game.health) else "is 0 or less"
        down = self.test(game.down) if game.down else f"{game.stat_label(game.health)} {is_spent}"
        states = [("Down", _sentences(f"while {down}"))]
        if game.dead:
            states.append(("Dead", _sentences(f"when {self.test(game.dead)}", "no hit or healing changes the dead")))
        others = [("Cannot attack", game.cannot_attack), *game.states.items()]
        return states + [(word, _sentences(f"while {self.test(test)}")) for word, test in others if test]

    def rule(self, rule: Rule) -> str:
        check = f"it must roll “{label_of(rule.check, self._game.checks[rule.check])}”" if rule.check else ""
        return rule.text or _sentences(self._change(RULE_TIMES[rule.on], rule, check))

    def _change(self, when: str, change: Change, also: str = "") -> str:
        effects = [self._formulas.assignment(id_, to) for id_, to in change.set.items()]
        effects += [f"it gets {name}" for name in change.give] + [f"{name} ends" for name in change.clear]
        effects += ["its concentration ends"] if change.ends_concentration else []
        effects += [f"remember “{self._reminder(change.remind)}”"] if change.remind else []
        effects += [also] if also else []
        text = "; ".join(effects) if any("," in each or " if " in each for each in effects) else listed(effects)
        when += f", if {self.test(change.only_if)}" if change.only_if else ""
        return f"{when}: {text or 'nothing happens'}"

    def _reminder(self, template: str) -> str:
        return re.sub(
            r"\{([^{}]*)\}", lambda braces: f"[{self._formulas.amount(parse_expression(braces[1]))}]", template
        )

    def _dice(self, rule: Rolled, stat: str | None, owner: str = "its") -> str:
        dice = str(parse_roll(rule.dice))
        if stat is None:
            return dice
        own = f"{owner} {self._game.stat_label(stat)}"
        return own if self._game.stats[stat].default else f"{own} (or {dice}, if it has none)"

    def _how_dice_count(self, rule: Rolled) -> list[str]:
        dice, wild = parse_roll(rule.dice), rule.wild_die and self._game.stat_label(rule.wild_die)
        return [
            "a die that shows its top face is rolled again, and added" if dice.explodes else "",
            f"count the dice that show {dice.success_on} or more" if dice.success_on else "",
            "the higher of the two counts" if dice.wild else "",
            f"one who has {wild} rolls that too, and keeps the higher" if wild else "",
        ]

    def check(self, check: GameCheck) -> str:
        bonus = "" if check.bonus.text == "0" else f" + {self._formulas.amount(check.bonus)}"
        against = f"{self._formulas.amount(check.against)} or {'less' if check.under else 'more'}"
        return check.text or _sentences(
            f"roll {self._dice(check, check.stat)}{bonus}",
            *self._how_dice_count(check),
            f"it passes on {against}",
            f"it is rolled only while {self.test(check.when)}" if check.when else "",
            *(self._change("on a pass", change) for change in check.on_pass),
            *(self._change("on a failure", change) for change in check.on_fail),
            "only one who is concentrating rolls it, and a failure ends that" if check.concentration else "",
        )

    def rest(self, rest: RestKind) -> str:
        times = ("rest", "long_rest") if rest.long else ("rest",)
        pools = [self._game.stat_label(id_) for id_, stat in self._game.pools.items() if stat.refill in times]
        return _sentences(
            f"it can be taken if {self.test(rest.when)}" if rest.when else "",
            f"it refills {listed(pools)}" if pools else "",
            f"it gives back the uses that last until {'any kind of' if rest.long else 'a short'} rest",
        )

    def attack(self) -> str:
        attack = self._game.attack
        if attack is None:
            return ""
        dice, is_fixed = parse_roll(attack.dice), not (attack.stat or attack.own_dice or attack.wild_die)

        def or_more(natural: int | None) -> str:
            return f"a natural {natural}{'' if is_fixed and natural == dice.highest else ' or more'}"

        def or_less(natural: int | None) -> str:
            return f"a natural {natural}{'' if natural == (dice.lowest if is_fixed else 1) else ' or less'}"

        rolled, against = self._dice(attack, attack.stat, "the attacker's"), self._formulas.amount(attack.against)
        penalty = "" if against == "0" else f", once {against} is taken off that"
        return _sentences(
            f"roll {rolled}" if attack.under else f"roll {rolled} and add the attack's bonus",
            "an attack that has its own dice rolls those" if attack.own_dice else "",
            *self._how_dice_count(attack),
            f"it hits on the attack's number or less{penalty}" if attack.under else f"it hits on {against} or more",
            f"{or_more(attack.critical_from)} is a critical hit" if attack.critical_from else "",
            f"{or_less(attack.critical_up_to)} is a critical hit" if attack.critical_up_to else "",
            f"{or_less(attack.miss_up_to)} misses" if attack.miss_up_to else "",
            f"{or_more(attack.miss_from)} misses" if attack.miss_from else "",
            "a critical hit rolls its damage dice twice" if attack.critical_doubles_dice else "",
            "with advantage, roll twice and keep the better; with disadvantage, the worse" if attack.advantage else "",
        )

    def attack_cases(self) -> list[tuple[str, str]]:
        """Return when an attack on a combatant has advantage or disadvantage, and when any hit is critical."""
        attack = self._game.attack
        if attack is None:
            return []
        cases = {"Advantage": attack.advantage_if, "Disadvantage": attack.disadvantage_if}
        cases["Any hit is critical"] = attack.critical_if
        return [(name, _sentences(f"if {self.test(test)}")) for name, test in cases.items() if test]

    def saves(self) -> str:
        saves = self._game.saves
        if saves is None:
            return ""
        dice = [self._game.stat_label(id_) for id_ in saves.stats if self._game.stats[id_].kind == "die"]
        usual, own = (
            f"{self._dice(saves, None)} and adds its bonus",
            f"its own dice for {listed(dice, 'or')}" if dice else "",
        )
        return _sentences(
            f"the target rolls {own if len(dice) == len(saves.stats) else usual}",
            f"it rolls {own}" if 0 < len(dice) < len(saves.stats) else "",
            *self._how_dice_count(saves),
            "on the DC or more, it takes half damage or none, as the attack says",
        )

    def failed_saves(self) -> list[tuple[str, str]]:
        """Return the saves that can fail whatever is rolled, with when they do."""
        labels: dict[Expression, list[str]] = {}
        for id_, test in self._game.saves.fail_if.items() if self._game.saves else ():
            labels.setdefault(test, []).append(self._game.stat_label(id_))
        return [(listed(each), _sentences(f"it fails if {self.test(test)}")) for test, each in labels.items()]
