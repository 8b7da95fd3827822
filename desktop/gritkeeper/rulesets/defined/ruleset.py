"""The ruleset that plays a definition: its actions, and how its pools are made, edited and reported."""

from dataclasses import replace
from typing import Any, NamedTuple

from gritkeeper.definitions.expressions import DivisionByZero
from gritkeeper.definitions.names import HEALED
from gritkeeper.definitions.reading import game_text
from gritkeeper.domain.damage.arithmetic import note_step
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.receipt import CHECK_PREFIX, DEAD_RULE, Offer, ReceiptStep
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import (
    ConditionApplied,
    Consequence,
    EncounterEnd,
    HealAction,
    InflictCondition,
    Outcome,
    RoundStart,
    SetByHand,
    Target,
    Tick,
    TurnEnd,
    TurnStart,
)
from gritkeeper.domain.ruleset.base import Ruleset
from gritkeeper.domain.ruleset.catalogue import ConditionCatalogue
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan
from gritkeeper.domain.values import Inputs, Refusal, Value
from gritkeeper.rulesets.defined import damage, prompts, rules, stored
from gritkeeper.rulesets.defined.conversion import DefinedConversion
from gritkeeper.rulesets.defined.display import DefinedDisplay
from gritkeeper.rulesets.defined.forecast_hints import DefinedForecastHints
from gritkeeper.rulesets.defined.hints import DefinedChecks, DefinedFormHints
from gritkeeper.rulesets.defined.models import (
    DefinedDamage,
    DefinedStats,
    DefinedTarget,
    MakeCheck,
    Pools,
    Rest,
    health_stat_of,
    input_field_name,
    models_of,
)
from gritkeeper.rulesets.defined.program import Program
from gritkeeper.rulesets.defined.state import State

MAX_CONDITIONS_HELD = 40
_MAX_STATUSES = 2048
_PLAYED = (DefinedDamage, Tick, HealAction, Rest, MakeCheck)  # the actions that a definition has a say in
# For each notification, the time of the pools that it refills, and of the rules that then run.
_TIMES: dict[type[Value], tuple[str, str]] = {
    TurnStart: ("turn", "turn_start"),
    TurnEnd: ("", "turn_end"),
    RoundStart: ("round", ""),
    EncounterEnd: ("fight", "fight_end"),
}


class _Status(NamedTuple):
    is_down: bool
    is_dead: bool
    owners: object  # holding the objects whose ids are in its key keeps those ids from being reused


class DefinedRuleset(Ruleset[Value, DefinedStats, Pools]):
    pools_model = Pools

    def __init__(self, definition: Inputs, house: Inputs, catalogue: ConditionCatalogue) -> None:
        self._models = models = models_of(game_text(definition))
        self._program = program = Program(models)
        game = self._game = models.game
        self.id, self.name, self.own_damage_types = game.id, game.title, game.damage_types
        self.profile_model, self.own_actions = models.profile, models.actions
        self.health_stat = health_stat_of(game)
        self.replaces_concentration_reminder = any(check.concentration for check in game.checks.values())
        self.notifications = frozenset(
            kind for kind, (refills, runs) in _TIMES.items() if refills in program.refills or runs in program.rules
        )
        self.limits_read_conditions = program.limits_read_conditions
        self._statuses: dict[tuple[object, ...], _Status] = {}
        against = game.attack.against.text if game.attack else ""
        self._against_label = game.stat_label(against) if against in game.stats else ""
        super().__init__(house, catalogue)

    def make_parts(self) -> None:
        house, program = self.house, self._program
        self.display, self.forms = DefinedDisplay(house, program), DefinedFormHints(house, program)
        self.checks, self.forecast = DefinedChecks(house, program), DefinedForecastHints(program)
        self.conversion = DefinedConversion(self.health_stat, program)

    def load_profile(self, data: JsonObject) -> Profile:
        return stored.load_profile(self._models, data)

    def input_field_name(self, input_id: str) -> str:
        return input_field_name(self._game, input_id)

    def _state(self, target: DefinedTarget) -> State:
        return State(self._program, target)

    def full_health(self, profile: Profile) -> int:
        return self._state(Target(profile.stats, Pools(), side=profile.side)).values[self._program.health.max]

    def max_health(self, target: DefinedTarget) -> int:
        return max(0, self._state(target).values[self._program.health.max])

    def initial_pools(self, stats: DefinedStats) -> Pools:
        return Pools()

    def own_pools_after_edit(self, target: DefinedTarget, stats: DefinedStats) -> Pools:
        old, new = self._state(target).values, self._state(replace(target, stats=stats))
        for pool in self._program.pools.values():
            level, growth = old[pool.id], new.values[pool.max] - old[pool.max]
            if pool.stat.start == "full" and (pool is not self._program.health or level == old[pool.max]):
                level += growth
            elif pool.stat.start == "full" and level > 0:  # an edit never downs a combatant, or revives one
                level = max(1, level + growth)
            new.set_pool(pool, level)
        return new.pools()

    def own_editable_values(self, target: DefinedTarget) -> tuple[EditableValue, ...]:
        values, pools = self._state(target).values, self._program.pools
        return tuple(
            EditableValue(
                id_,
                values[id_],
                values[pools[id_].max],
                pools[id_].column or "guard",
                pools[id_].stat.help,
                display_name=pools[id_].label,
                minimum=values[pools[id_].floor],
                shows_taken=pools[id_].stat.shows_taken and bool(pools[id_].column),
            )
            for id_ in dict.fromkeys((self._game.health, *self._game.pools))
        )

    def within_limits(self, target: DefinedTarget) -> Pools:
        """While a limit divides by 0, it cuts no pool, so nothing is lost once the GM has mended that."""
        return target.pools if self._refusal_of(target) else self._state(target).pools()

    def _refusal_of(self, target: DefinedTarget) -> Refusal | None:
        """Return the division by 0 that would refuse any step for this combatant, if there is one."""
        try:
            _ = State(self._program, target, is_strict=True).is_down
        except Refusal as refusal:
            return refusal
        return None

    def own_plan(self, target: DefinedTarget, incoming: IncomingHit) -> Plan:
        return prompts.plan(self._state(target), incoming, self._against_label)

    def own_resolve(
        self, target: DefinedTarget, action: Value, attacker: Target[Any, Any] | None = None
    ) -> Outcome[Pools]:
        kind = type(action)
        if kind in self.notifications or isinstance(action, _PLAYED):
            try:
                return self._play(State(self._program, target, is_strict=True), action)
            except DivisionByZero as error:
                if target.profile and target.who > 0 and kind in _TIMES:  # the GM has picked no target for a turn
                    raise DivisionByZero(f"{str(error).removesuffix('.')} for {target.profile.name}.") from None
                raise
        if isinstance(action, SetByHand):
            state = self._state(target)
            state.set_pools({id_: level for id_, level in action.values.items() if id_ in self._program.pools})
            rules.follow_empty_pools(state)
            return Outcome(state.pools(), consequences=_without_excess_conditions(state))
        if isinstance(action, ConditionApplied) and action.is_new:
            if self._is_immune(target, action.condition):
                return Outcome(target.pools, (note_step("Blocked", "not applied: it is immune"),), landed=False)
            others = (each for each in target.conditions if not each.is_named(action.condition.name))
            refusal = self._refusal_of(replace(target, conditions=(*others, action.condition)))
            if refusal and not self._refusal_of(target):
                raise refusal
        return super().own_resolve(target, action, attacker)

    def _is_immune(self, target: DefinedTarget, condition: Condition) -> bool:
        id_ = self._game.stat_meaning("condition_immune")
        return id_ is not None and any(map(condition.counts_as, self._state(target).sheet.types[id_]))

    def _play(self, state: State, action: Value) -> Outcome[Pools]:
        """Resolve an action that the definition has a say in. Whether it finds the target dead is decided first."""
        was_down = state.is_down
        if was_down and state.is_dead and not isinstance(action, MakeCheck):
            return _no_effect_on_dead(state.target, action)
        landed, is_critical, answered = True, False, ""
        match action:
            case DefinedDamage():
                landed, is_critical = damage.resolve_hit(state, action, self._against_label)
            case Tick():
                state.values["tick"] = 1
                damage.deal(state, action.hit)
            case HealAction():
                _heal(state, action.amount)
            case Rest():
                self._rest(state, action)
            case MakeCheck():
                answered = rules.make_check(state, action)
            case _:
                refills, runs = _TIMES[type(action)]
                rules.refill(state, refills)
                rules.run_rules(state, runs)
        if self._program.pools_with_conditions:
            rules.follow_empty_pools(state)
        if self._program.changes_after_hit:
            state.end_hit()
        if state.target.needs_receipt and state.is_down and (state.is_dead or not was_down):
            state.call_out("dead" if state.is_dead else "down")
        consequences = _without_excess_conditions(state) if state.consequences else ()
        receipt = tuple(state.steps)
        return Outcome(state.pools(), receipt, landed, consequences, None, answered, is_critical)

    def _rest(self, state: State, action: Rest) -> None:
        if rest := self._game.rests.get(action.kind):
            rules.require_rest_allowed(state, action.kind)
            state.values[action.kind] = 1
            state.values |= {id_: int(getattr(action, self.input_field_name(id_)) or 0) for id_ in rest.inputs}
            state.steps.append(note_step("Rest", rest.label or action.kind))
        rules.refill(state, "rest")
        if self.is_long_rest(action):
            rules.refill(state, "long_rest")
        rules.run_rules(state, "rest")

    def is_long_rest(self, action: Value) -> bool:
        rest = self._game.rests.get(action.kind) if isinstance(action, Rest) else None
        return rest is None or rest.long

    def is_offer_open(self, target: DefinedTarget, offer: Offer) -> bool:
        check = self._game.checks.get(offer.action.removeprefix(CHECK_PREFIX))
        if check is None:  # the game may have lost the check since it was offered
            return not offer.action.startswith(CHECK_PREFIX)
        return rules.is_due(self._state(target), check)

    def _status(self, target: DefinedTarget) -> _Status:
        """The window asks this of every combatant many times for each hit, so the answer is kept."""
        key = id(target.stats), id(target.pools), id(target.conditions), target.side
        if (status := self._statuses.get(key)) is None:
            if len(self._statuses) >= _MAX_STATUSES:
                self._statuses.clear()
            state = self._state(target)
            is_down = not target.side.is_hazard and state.is_down
            owners = target.stats, target.pools, target.conditions
            status = self._statuses[key] = _Status(is_down, is_down and state.is_dead, owners)
        return status

    def is_down(self, target: DefinedTarget) -> bool:
        return self._status(target).is_down

    def is_dead(self, target: DefinedTarget) -> bool:
        return self._game.dead is not None and self._status(target).is_dead

    def takes_ticks(self, target: DefinedTarget) -> bool:
        return not (self.is_dead(target) if self._game.ticks_when_down else self.is_down(target))

    def can_attack(self, target: DefinedTarget) -> bool:
        if target.side.is_hazard:
            return True
        unable = self._game.cannot_attack
        return not (self.is_down(target) or (unable and self._state(target).holds(unable)))

    def report(self, target: DefinedTarget) -> Inputs:
        state = self._state(target)
        return {**{id_: state.values[id_] for id_ in self._game.pools}, "dead": state.is_dead}


def _without_excess_conditions(state: State) -> tuple[Consequence, ...]:
    """A tick is a hit, so a rule that gives a condition which ticks and stacks could double them each turn."""
    room, kept = MAX_CONDITIONS_HELD - len(state.target.conditions), []
    for consequence in state.consequences:
        room -= isinstance(consequence, InflictCondition)
        if room >= 0 or not isinstance(consequence, InflictCondition):
            kept.append(consequence)
    if len(kept) < len(state.consequences):
        state.steps.append(note_step("Left out", f"a rule gives no condition past {MAX_CONDITIONS_HELD} at a time"))
    return tuple(kept)


def _no_effect_on_dead(target: DefinedTarget, action: Value) -> Outcome[Pools]:
    if type(action) in _TIMES:
        return Outcome(target.pools)
    points = hit_total(action.hit) if isinstance(action, DefinedDamage | Tick) else getattr(action, "amount", None)
    return Outcome(target.pools, (ReceiptStep(DEAD_RULE, "nothing changes", "dead: no effect", points),))


def _heal(state: State, amount: int) -> None:
    health, values = state.program.health, state.values
    healed = min(amount, values[health.max] - values[health.id])
    state.set_pool(health, values[health.id] + healed, healed)
    if healed < amount:
        state.steps.append(ReceiptStep("Spare", f"past the maximum of {values[health.max]}", points=amount - healed))
    rules.set_own_name(state, HEALED, healed)
    rules.run_rules(state, "heal")
