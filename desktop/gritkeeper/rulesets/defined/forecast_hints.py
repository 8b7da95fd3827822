"""Tells a forecast which conditions, pools, stats and damage types a defined game's formulas read."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property

from gritkeeper.definitions.expressions import Expression
from gritkeeper.definitions.model import CRITICAL, DamageLayer, Game, GameCheck, Input, label_of
from gritkeeper.definitions.names import (
    ATTACKER_PREFIX,
    MARGIN,
    condition_names,
    expressions_of,
    names_given_by,
    names_used_in,
)
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import ALL_TYPES, NONMAGICAL_PREFIX, Hit, merge_parts
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.effects.modifiers import Resistance
from gritkeeper.domain.ruleset.actions import Outcome
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.parts.forecast_hints import ForecastHints, SimplestHit
from gritkeeper.domain.ruleset.shared_actions import CONCENTRATING
from gritkeeper.domain.values import Inputs, Layer, Refusal, copy_with
from gritkeeper.rulesets.defined.dice import roll_of_save, save_stat_named
from gritkeeper.rulesets.defined.models import (
    DefinedStats,
    DefinedTarget,
    Pools,
    column_of,
    given_stats,
    health_stat_of,
    input_field_name,
)
from gritkeeper.rulesets.defined.program import Program
from gritkeeper.rulesets.defined.state import State

_ROLL_INPUTS = ("roll", "bonus", "dice", "needs", "edge", "verdict", "save", "saving")
_TIMES_IN_A_FIGHT = ("hit", "heal", "turn_start", "turn_end")


class DefinedForecastHints(ForecastHints[DefinedStats, Pools]):
    down_can_change = judges_rolls_before_damage = True

    def __init__(self, program: Program) -> None:
        self._program = program
        game = self._game = program.game
        conditions, used = condition_names(game), program.used_names
        self.attacker_conditions = tuple(conditions[key] for key in conditions if ATTACKER_PREFIX + key in used)
        self._read_conditions = [conditions[key] for key in conditions if key in used]
        self._read_conditions += [CONCENTRATING] if any(check.concentration for check in game.checks.values()) else []
        repeated = (layer.reach.give for layer in game.layers if layer.reach and layer.reach.again)
        self._read_conditions += [name for text in repeated for name in names_given_by(text)]
        self.tracks_deaths = game.dead is not None
        self.gives_conditions_before_ticks = any(rule.give for rule in game.rules if rule.on == "turn_start")
        self.plan_reads_damage = bool(names_used_in(game.inputs) & {"damage", "dealt"})
        self.assumptions = " ".join(_assumptions(game))

        in_rolls = [expression for _, expression in expressions_of((game.attack, game.saves, game.inputs))]
        self._roll_conditions = [conditions[key] for key in conditions if any(key in each.names for each in in_rolls)]
        pool_names = {f"{id_}{suffix}" for id_ in game.pools for suffix in ("", "_max", "_before")}
        state_names = {*pool_names, *game.stats, *conditions, "is_party"}
        reading_pools = [each for each in in_rolls if pool_names.intersection(each.names)]
        # A formula such as `slots > 0` has fewer results than its pools have values, unless it also reads the hit.
        self._roll_formulas = [each for each in reading_pools if state_names.issuperset(each.names)]
        others = (each for each in reading_pools if each not in self._roll_formulas)
        saves = game.saves.stats if game.saves else ()
        self._roll_pool_names = sorted(pool_names & {*names_used_in(tuple(others)), *saves})
        numbers = game.stats.keys() - game.pools.keys()
        self._stats_in_rolls = {  # by whether the attack calls for a save
            False: sorted(numbers & names_used_in((game.attack, game.inputs))),
            True: sorted(numbers & names_used_in((game.saves, game.inputs))),
        }

    def condition_key(self, condition: Condition) -> Condition | None:
        if any(map(condition.counts_as, self._read_conditions)):
            return copy_with(condition, source="", by=None)
        return super().condition_key(condition)

    def roll_state_key(self, target: DefinedTarget) -> Hashable:
        modifiers = tuple(modifier for _, modifier in target.modifiers)
        held = tuple(name for name in self._roll_conditions if target.conditions and target.find_condition(name))
        if not (self._roll_formulas or self._roll_pool_names):
            return modifiers, held
        values = State(self._program, target).values
        results = tuple(_result_of(each, values) for each in self._roll_formulas)
        return modifiers, held, results, tuple(values[name] for name in self._roll_pool_names)

    def roll_stats_key(self, target: DefinedTarget, attack: Attack) -> Hashable:
        state, save = State(self._program, target), save_stat_named(self._game, getattr(attack, "save", None))
        values = tuple(state.values[name] for name in self._stats_in_rolls[save is not None])
        parts = merge_parts(part.as_part(0) for part in parse_formula(attack.formula))
        return values, save and roll_of_save(state, save), self.reads_only_total(target, parts)

    def conditions_inflicted(self, attacks: Sequence[Attack]) -> Iterator[str]:
        game = self._game
        texts = [text for rule in game.rules if rule.on in _TIMES_IN_A_FIGHT for text in rule.give]
        texts += [layer.reach.give for layer in game.layers if layer.reach]
        texts += [stat.at_zero for stat in game.pools.values() if stat.at_zero]
        yield from super().conditions_inflicted(attacks)
        yield from (name for text in texts for name in names_given_by(text))

    def attacker_key(self, attacker: DefinedTarget, roll_state_key: Hashable) -> Hashable:
        return attacker.stat_modifiers

    def reads_attacker(self, target: DefinedTarget) -> bool:
        return False

    def simplest_hit(self, action: str, inputs: Inputs, outcome: Outcome[Pools]) -> SimplestHit:
        """Once a save or a roll to hit is judged, the rest is plain damage, unless a formula reads the margin."""
        kept = {key: value for key, value in inputs.items() if key not in _ROLL_INPUTS}
        if isinstance(save := inputs.get("save"), dict):
            if outcome.landed or save.get("success") != "none":
                return SimplestHit("damage", kept, "all" if outcome.landed else "half")
            return SimplestHit(action, inputs, "none")
        if "roll" not in inputs:
            return SimplestHit(action, inputs)
        if not outcome.landed:
            return SimplestHit(action, kept | {"roll": 0, "verdict": "miss"}, "none")
        critical = self._game.inputs.get(CRITICAL)
        if MARGIN in self._program.used_names or (critical and critical.kind != "switch"):
            verdict = "critical" if outcome.is_critical else "hit"
            rolled = {key: inputs[key] for key in ("roll", "needs") if key in inputs}
            return SimplestHit(action, kept | rolled | {"verdict": verdict})
        mark = {input_field_name(self._game, CRITICAL): True} if critical and outcome.is_critical else {}
        return SimplestHit("damage", kept | mark)

    def reads_only_total(self, target: DefinedTarget, parts: Hit) -> bool:
        if any(isinstance(modifier, Resistance) for _, modifier in target.modifiers):
            return False
        has_several = len(parts) > 1  # whatever rounds each part, or changes each by a number, then matters
        sheet, types = State(self._program, target).sheet, {part.type for part in parts}
        for layer in self._game.layers:
            named = sheet.tables[layer.table] if layer.table else sheet.types[layer.types] if layer.types else ()
            if NONMAGICAL_PREFIX + ALL_TYPES in named or types & {key.removeprefix(NONMAGICAL_PREFIX) for key in named}:
                return False
            acts_on_each = ALL_TYPES in named or (layer.kind == "scale" and not layer.types)
            if has_several and acts_on_each and not _scales_exactly(layer):
                return False
        return True

    def hit_effects(self, outcome: Outcome[Pools]) -> list[str]:
        """Name each pool that the hit has changed other than by taking its damage, such as armor that wears."""
        effects = []
        for step in outcome.receipt:
            pool = self._program.pools.get(step.gauge)
            if pool and step.points is None and step.before is not None and step.after is not None:
                rises = (step.after > step.before) != bool(pool.stat.shows_taken and pool.column)
                effects.append(f"{step.rule} {'up' if rises else 'down'}")
        return effects

    def lasting_values(self, target: DefinedTarget) -> Hashable:
        levels = tuple(level for level in target.pools.levels if level[0] not in self._passing_pools)
        return levels, target.stat_modifiers

    @cached_property
    def _passing_pools(self) -> set[str]:
        """The pools that are full again in every round."""
        return {
            id_ for id_, stat in self._game.pools.items() if stat.refill in ("turn", "round") and not stat.refill_by
        }

    def tunable_layers(self, attacks: Sequence[Attack]) -> Mapping[str, Layer | None]:
        game, health_stat = self._game, health_stat_of(self._game)
        rules = tuple(rule for rule in game.rules if rule.on in _TIMES_IN_A_FIGHT)
        checks = tuple(_rolled_checks(game).values())
        states = game.down, game.dead, game.cannot_attack
        read = names_used_in((game.stats, game.inputs, game.attack, game.layers, rules, checks, states))
        read |= {name.removesuffix("_max").removesuffix("_before") for name in read}
        read |= {id_ for layer in game.layers for id_ in (layer.pool, layer.lives) if id_}
        if game.saves:
            named = {save for attack in attacks if isinstance(save := getattr(attack, "save", None), str)}
            read |= named | {id_ for save in named if (id_ := game.stat_meaning(f"{save} save"))}
        layers: dict[str, Layer | None] = {health_stat: "health"} if health_stat else {}
        for id_, stat in given_stats(game).items():
            if stat.kind in ("number", "pool") and (id_ in read or (stat.is_pool and stat.column)):
                layers.setdefault(id_, column_of(game, id_) or ("guard" if stat.is_pool else None))
        return layers


def _result_of(expression: Expression, values: Mapping[str, int]) -> Hashable:
    try:
        return expression.exact(values)
    except Refusal:
        return None


def _scales_exactly(layer: DamageLayer) -> bool:
    """Return whether the layer multiplies by a fixed whole number, and so rounds nothing."""
    return layer.kind == "scale" and layer.by is not None and layer.by.text.isdigit()


def _rolled_checks(game: Game) -> dict[str, GameCheck]:
    """Return the checks that the rules call for in a fight, except those for concentration."""
    called = {rule.check for rule in game.rules if rule.on in _TIMES_IN_A_FIGHT}
    return {id_: check for id_, check in game.checks.items() if id_ in called and not check.concentration}


def _assumptions(game: Game) -> Iterator[str]:
    if rolled := [label_of(id_, check) for id_, check in _rolled_checks(game).items()]:
        yield f"Checks are rolled until the fight ends: {', '.join(rolled)}."
    if game.dead and (game.down or game.checks):
        yield "Nobody attacks one who is down."
    if any(check.concentration for check in game.checks.values()):
        yield "Concentration on an effect is never lost."
    asked = {id_: each for id_, each in game.inputs.items() if each.is_asked}
    if answers := [f"{label_of(id_, each)}: {_answer(each)}" for id_, each in asked.items()]:
        yield f"Each hit is answered the same way ({'; '.join(answers)})."


def _answer(input_: Input) -> str:
    if input_.kind == "switch":
        return "yes" if input_.default else "no"
    if input_.kind == "choice":
        return next((label for label, number in input_.choices.items() if number == input_.default_number), "")
    return "rolled" if input_.dice else str(input_.default_number)
