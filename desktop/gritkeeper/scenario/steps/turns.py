"""Steps that move through the fight, or change its turn order."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.dice.rolling import roll_total
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.commands.interrupts import Interrupt, Ready, Resume
from gritkeeper.domain.commands.turn_order import (
    ActNow,
    Delay,
    MoveInTurnOrder,
    NextTurn,
    SetInitiative,
    SetRound,
    SetTurnOrder,
    slots_to_pick_from,
)
from gritkeeper.domain.fight.initiative import Initiatives
from gritkeeper.domain.fight.state import EXTRA_SLOT_STEP, MAX_ROUND, combatant_of
from gritkeeper.domain.fight.transaction import FightTransaction, TickRoll
from gritkeeper.domain.profile import MAX_TURNS
from gritkeeper.domain.values import MAX_NUMBER, Flag, Label, Name, NonNegative, Value
from gritkeeper.scenario.cast import Cast, CombatantName, InvalidField
from gritkeeper.scenario.steps.base import RunStep, SingleTargetStep, StepModel, run_command

_TurnNumber = Annotated[int, Field(strict=True, ge=1, le=MAX_TURNS)]


class HistoryStep(StepModel):
    def prepare(self, cast: Cast) -> RunStep:
        return Encounter.undo if self.do == "undo" else Encounter.redo


class _GivenTick(Value):
    target: CombatantName
    name: Name
    amount: NonNegative


class PassesTurnStep(StepModel):
    """A step that may start a turn, and so may be given the results of the dice that then tick."""

    ticks: tuple[_GivenTick, ...] = ()

    def tick_rolls(self, encounter: Encounter, cast: Cast) -> tuple[TickRoll, ...]:
        rolls = []
        for tick in self.ticks:
            who, held = cast[tick.target].who, encounter.fight.conditions
            names = (each.name for each in held[who].conditions if each.is_named(tick.name)) if who in held else ()
            rolls.append(TickRoll(who=who, name=next(iter(names), tick.name), amount=tick.amount))
        return tuple(rolls)


def _by_id(cast: Cast, initiatives: Mapping[str, Initiatives]) -> dict[int, Initiatives]:
    if unknown := [name for name in initiatives if name not in cast]:
        raise InvalidField(f"initiatives names “{unknown[0]}”, who is not among the combatants")
    return {cast[name].who: initiative for name, initiative in initiatives.items()}


def _rolled_initiatives(encounter: Encounter, given: Mapping[int, Initiatives]) -> dict[int, Initiatives]:
    """Return the given initiatives, and a roll for each other turn. Those at a round's start or end stay there."""
    fight, initiatives = encounter.fight, dict(given)
    for turn in fight.split_by_turn(fight.lineup):
        if given.keys().isdisjoint(turn):
            who, rolls = turn[0], []
            for slot_id in fight.slots_of(who):
                profile, old = fight.profiles[who], fight.participants[slot_id].initiative
                is_fixed = isinstance(old, str) or (slot_id == who and profile.acts_at is not None)
                total = roll_total(encounter.rules.initiative) + profile.initiative_bonus
                total = max(-MAX_NUMBER, min(MAX_NUMBER, total))
                rolls.append(old if is_fixed else total)
            initiatives[who] = tuple(rolls)
    return initiatives


class NextTurnStep(PassesTurnStep):
    pick: CombatantName | None = None
    initiatives: dict[str, Initiatives] = {}

    def prepare(self, cast: Cast) -> RunStep:
        given = _by_id(cast, self.initiatives)

        def run(encounter: Encounter) -> Update:
            if encounter.fight.turn.interrupting:
                return encounter.execute(Resume())
            rerolls = encounter.rulesets.turn_order == "reroll"
            command = NextTurn(
                to_slot=self._picked_slot(encounter, cast[self.pick].who) if self.pick else None,
                initiatives=_rolled_initiatives(encounter, given) if rerolls else given,
                tick_rolls=self.tick_rolls(encounter, cast),
            )
            return encounter.execute(command)

        return run

    @staticmethod
    def _picked_slot(encounter: Encounter, who: int) -> int:
        """Return the next turn in which the combatant acts. If it has none, return one that the command refuses."""
        fight = encounter.fight
        slot_ids = slots_to_pick_from(FightTransaction(fight, encounter.rulesets))
        return next((id_ for id_ in slot_ids if who in map(combatant_of, fight.sharing_turn(id_))), who)


class DelayStep(PassesTurnStep):
    def prepare(self, cast: Cast) -> RunStep:
        return lambda encounter: encounter.execute(Delay(tick_rolls=self.tick_rolls(encounter, cast)))


class OutOfTurnStep(SingleTargetStep):
    def prepare(self, cast: Cast) -> RunStep:
        who = cast[self.target].who
        commands = {
            "act_now": ActNow(who=who),
            "interrupt": Interrupt(who=who),
            "unready": Ready(who=who, trigger=None),
        }
        return run_command(commands[self.do])


class ReadyStep(SingleTargetStep):
    trigger: Label = ""

    def prepare(self, cast: Cast) -> RunStep:
        return run_command(Ready(who=cast[self.target].who, trigger=self.trigger))


class InitiativeStep(SingleTargetStep):
    initiative: Initiatives

    def prepare(self, cast: Cast) -> RunStep:
        return run_command(SetInitiative(who=cast[self.target].who, initiative=self.initiative))


class OrderStep(StepModel):
    by: Literal["initiative", "sides", "alternating"] = "initiative"
    initiatives: dict[str, Initiatives] = {}
    enemies_first: Flag = False

    def prepare(self, cast: Cast) -> RunStep:
        given = _by_id(cast, self.initiatives)
        if self.by == "initiative":
            return lambda encounter: encounter.execute(SetTurnOrder(initiatives=_rolled_initiatives(encounter, given)))
        if given:
            raise InvalidField(f"initiatives cannot be given with by “{self.by}”")
        by_side = self.by == "sides"
        return run_command(SetTurnOrder(by_side=by_side, alternate=not by_side, enemies_first=self.enemies_first))


class MoveStep(SingleTargetStep):
    turn: _TurnNumber = 1
    before: CombatantName | None = None
    before_turn: _TurnNumber = 1

    def prepare(self, cast: Cast) -> RunStep:
        def slot_id(name: str, number: int) -> int:
            return cast[name].who + (number - 1) * EXTRA_SLOT_STEP

        before = slot_id(self.before, self.before_turn) if self.before else None
        return run_command(MoveInTurnOrder(targets=(slot_id(self.target, self.turn),), before=before))


class RoundStep(StepModel):
    number: Annotated[int, Field(strict=True, ge=1, le=MAX_ROUND)]

    def prepare(self, cast: Cast) -> RunStep:
        return run_command(SetRound(round=self.number))


class EndStep(StepModel):
    def prepare(self, cast: Cast) -> RunStep:
        return run_command(EndFight())
