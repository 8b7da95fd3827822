"""One combatant on its own, put through the domain's own steps with no log kept."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from gritkeeper.domain.commands.conditions import inflict
from gritkeeper.domain.commands.effects import enact
from gritkeeper.domain.damage.receipt import BREAKTHROUGH
from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.state import ConditionList, EncounterInfo, Fight, Order, Participant
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import Attacked, Inflict, Outcome, Target, TurnStart
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Value, copy_with
from gritkeeper.forecast.engine.attack_outcomes import AnyTarget, AttackOutcome

ITSELF = -1  # its id, whoever it stands for, so that all of one statblock share their tables

State = tuple[Value, tuple[Condition, ...]]  # pools and conditions

_BARE = ConditionList()


class Passing(NamedTuple):
    """A moment of the turn order. `of` is whose turn it is, or which round."""

    what: Literal["turn starts", "turn ends", "round ends", "round starts", "has attacked"]
    of: int = ITSELF


class Struck(NamedTuple):
    blow: AttackOutcome
    by: AnyTarget | None  # only where the outcome depends on who it is


class Recoil(NamedTuple):
    """A condition that comes back on an attacker."""

    name: str
    by: int


Move = Passing | Struck | Recoil


Moved = tuple[State, bool, tuple[str, ...]]  # and whether there was a breakthrough, and the recoils


class SoloCombatant(FightTransaction):
    def __init__(self, profile: Profile, rulesets: RulesetRegistry) -> None:
        fight = Fight(
            EncounterInfo(name=""),
            Order(slot_ids=(ITSELF,)),
            profiles={ITSELF: profile},
            participants={ITSELF: Participant()},
        )
        super().__init__(fight, rulesets)
        self.ruleset, self._profile = rulesets[profile.ruleset], profile
        self._broke, self.resolves = False, 0

    def state_of(self, target: AnyTarget) -> State:
        own = (copy_with(each, anchor=ITSELF) if each.anchor == target.who else each for each in target.conditions)
        return target.pools, self._heeded(tuple(own))

    def target(self, state: State, who: int = ITSELF) -> AnyTarget:
        return Target(self._profile.stats, state[0], state[1], self._profile.side, who)

    def mover(self, move: Move) -> Callable[[State], Moved]:
        if isinstance(move, Struck):
            return self._striker(move)
        if isinstance(move, Recoil):
            return lambda state: self._play(state, lambda: inflict(self, ITSELF, move.name, move.by))
        steps = {
            "turn starts": lambda: self._start(move.of),
            "turn ends": lambda: turns.end_turn_of(self, (move.of,)),
            "round ends": lambda: turns.end_round(self, move.of),
            "round starts": lambda: turns.deal_ticks(self, ITSELF, "round"),
            "has attacked": lambda: self.resolve(ITSELF, Attacked()),
        }
        return lambda state: self._play(state, steps[move.what])

    def _striker(self, move: Struck) -> Callable[[State], Moved]:
        action, inflicts, by = move.blow.value(self.ruleset), move.blow.inflicts, move.by.who if move.by else None
        other, resolve = move.by, self.ruleset.resolve

        def follow_up(outcome: Outcome[Any]) -> None:
            enact(self, ITSELF, [each for each in outcome.effects if not _is_recoil(each)], by)
            if inflicts and outcome.landed:
                inflict(self, ITSELF, inflicts, by)

        def strike(state: State) -> Moved:
            self.resolves += 1
            outcome = resolve(self.target(state), action, other)
            after, broke = (outcome.pools, state[1]), _breaks(outcome)
            if not (outcome.effects or (inflicts and outcome.landed)):
                return after, broke, ()
            recoils = tuple(each.name for each in outcome.effects if isinstance(each, Inflict) and each.on_attacker)
            return self._play(after, lambda: follow_up(outcome))[0], broke, recoils

        return strike

    def _start(self, of: int) -> None:
        turns.count_down_durations(self, of)
        if of == ITSELF:
            self.resolve(ITSELF, TurnStart())
            turns.deal_ticks(self, ITSELF, "turn")

    def _play(self, state: State, steps: Callable[[], object]) -> Moved:
        fight, self._broke = self.fight, False
        fight.pools[ITSELF], fight.conditions[ITSELF] = state[0], (borne := copy_with(_BARE, conditions=state[1]))
        steps()
        now = fight.conditions[ITSELF]
        return (fight.pools[ITSELF], state[1] if now is borne else self._heeded(now.conditions)), self._broke, ()

    def _heeded(self, conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
        return tuple(filter(None, map(self.ruleset.forecast.condition_key, conditions)))

    def resolve(self, who: int, action: Value, other: int | None = None) -> Outcome[Any]:
        self.resolves += 1
        self._broke |= _breaks(outcome := super().resolve(who, action))
        return outcome

    def name(self, who: int) -> str:
        return "someone"

    def log(self, *_: Any, **__: Any) -> None:
        pass


def _breaks(outcome: Outcome[Any]) -> bool:
    return BREAKTHROUGH in [step.call_out for step in outcome.receipt]


def _is_recoil(effect: object) -> bool:
    return isinstance(effect, Inflict) and effect.on_attacker
