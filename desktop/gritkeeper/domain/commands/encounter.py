"""Commands about the encounter as a whole, and about what it takes from the campaign."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import dials_moved, dials_of
from gritkeeper.domain.commands.roster import AnyProfile
from gritkeeper.domain.fight.state import Turn
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.actions import EncounterEnd
from gritkeeper.domain.statblock import Origin, State, target_from_state
from gritkeeper.domain.values import Name, Notes, Value, copy_with, stored_as


class RenameFight(Command, stored_as="RenameFight"):
    after_the_end: ClassVar[bool] = True

    name: Name

    def apply(self, tx: FightTransaction) -> str:
        tx.fight.info = copy_with(tx.fight.info, name=self.name)
        tx.log(None, f"The encounter is now called {self.name}")
        return "rename the encounter"


class WriteNotes(Command, stored_as="WriteNotes"):
    after_the_end: ClassVar[bool] = True

    notes: Notes

    def apply(self, tx: FightTransaction) -> str:
        tx.fight.info = copy_with(tx.fight.info, notes=self.notes)
        return "the encounter's notes"


class LinkStatblock(Command, stored_as="Link"):
    """The combatant has been stored as this statblock."""

    after_the_end: ClassVar[bool] = True

    who: int
    origin: Origin
    cleared: tuple[str, ...] = ()  # the conditions that the stored copy goes without

    def apply(self, tx: FightTransaction) -> str:
        where = "the party" if self.origin.in_party else "the bestiary"
        tx.log(self.who, f"is kept as it is, in {where}" if self.origin.state else f"is saved to {where}")
        tx.fight.origins[self.who] = self.origin
        return f"save {tx.name(self.who)} to {where}"


class ConflictResolution(Value):
    who: int
    theirs: State | None  # what its statblock now says
    taken: bool  # else it stays as this fight has it
    fitted: State | None  # theirs, on the stats that it has here
    profile: AnyProfile | None = None  # its statblock's, if that is taken too


class ResolvePartyConflict(Command, stored_as="Settle"):
    """For those who have changed both here and elsewhere."""

    by_hand: ClassVar[bool] = True

    resolutions: Annotated[tuple[ConflictResolution, ...], stored_as("settlements")]

    def apply(self, tx: FightTransaction) -> str:
        fight, names = tx.fight, tx.names([each.who for each in self.resolutions])
        for each in self.resolutions:
            who, before = each.who, dials_of(tx, each.who)
            fight.origins[who] = copy_with(fight.origins[who], state=each.theirs)
            if each.profile:
                here = fight.profiles[who]
                fight.profiles[who] = copy_with(each.profile, name=here.name, side=here.side)
                fight.origins[who] = copy_with(fight.origins[who], is_synced=True)
            if each.taken:
                tx.set_state(
                    target_from_state(tx.ruleset_of(who), fight.profiles[who], each.fitted, who, fight.turn.round)
                )
            what = "comes back as they now are" if each.taken else "stays as in this fight"
            tx.log(who, what, dials_moved(before, dials_of(tx, who)))
        return f"choose how {names} came back"


def wind_down(tx: FightTransaction, who: int, cleared: Collection[str] = ()) -> None:
    """Ends what lasts only as long as the fight, and the conditions named."""
    tx.resolve(who, EncounterEnd())
    conditions = tx.conditions(who)
    timed = [each for each in conditions if each.is_timed or each.name in cleared]
    tx.set_conditions(who, (each for each in conditions if each not in timed))
    for condition in timed:
        tx.log(who, f"{condition.name} ends")


class EndFight(Command, stored_as="End"):
    cleared: tuple[str, ...] = ()  # conditions of the party that would otherwise carry over

    def apply(self, tx: FightTransaction) -> str:
        for who in tx.fight.lineup:
            wind_down(tx, who, self.cleared if tx.fight.profiles[who].side.is_party else ())
        tx.fight.turn = Turn(round=tx.fight.turn.round, ended=True)
        tx.log(None, "The fight ends")
        return "end the fight"
