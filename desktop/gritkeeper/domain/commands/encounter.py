"""Commands about the encounter as a whole, and about its links to the campaign's statblocks."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from gritkeeper.domain.characters.rewards import Rewards
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import editable_values_of, value_changes
from gritkeeper.domain.commands.roster import AnyProfile
from gritkeeper.domain.fight.notifications import has_rules_for, notify
from gritkeeper.domain.fight.state import TurnState
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.actions import EncounterEnd
from gritkeeper.domain.statblock import Origin, SavedState, target_from_state
from gritkeeper.domain.values import Name, Notes, Value, copy_with, omitted_while, stored_as


class RenameFight(Command, stored_as="RenameFight"):
    allowed_after_end: ClassVar[bool] = True

    name: Name

    def apply(self, tx: FightTransaction) -> str:
        tx.fight.info = copy_with(tx.fight.info, name=self.name)
        tx.log(None, f"The encounter is now called {self.name}")
        return "rename the encounter"


class WriteNotes(Command, stored_as="WriteNotes"):
    allowed_after_end: ClassVar[bool] = True

    notes: Notes

    def apply(self, tx: FightTransaction) -> str:
        tx.fight.info = copy_with(tx.fight.info, notes=self.notes)
        return "the encounter's notes"


class LinkStatblock(Command, stored_as="Link"):
    """Record that a combatant has been saved as a statblock. The campaign writes the statblock itself."""

    allowed_after_end: ClassVar[bool] = True

    who: int
    origin: Origin
    cleared: tuple[str, ...] = ()  # the names of the conditions that were left out of the statblock

    def apply(self, tx: FightTransaction) -> str:
        where = "the party" if self.origin.in_party else "the bestiary"
        tx.log(self.who, f"is kept as it is, in {where}" if self.origin.state else f"is saved to {where}")
        tx.fight.origins[self.who] = self.origin
        return f"save {tx.name_of(self.who)} to {where}"


class ConflictResolution(Value):
    who: int
    statblock_state: Annotated[SavedState | None, stored_as("theirs")]  # the statblock's state now
    use_statblock: Annotated[bool, stored_as("taken")]  # if false, the fight's state is kept
    fitted_state: Annotated[SavedState | None, stored_as("fitted")]  # the statblock's, fitted to the stats here
    profile: AnyProfile | None = None  # the statblock's profile, if that is used too


class ResolvePartyConflict(Command, stored_as="Settle"):
    """Apply the GM's choice for each party member that has changed both in this fight and in its statblock."""

    overwrites_values: ClassVar[bool] = True

    resolutions: Annotated[tuple[ConflictResolution, ...], stored_as("settlements")]

    def apply(self, tx: FightTransaction) -> str:
        fight, names = tx.fight, tx.label_for([choice.who for choice in self.resolutions])
        for choice in self.resolutions:
            who, before = choice.who, editable_values_of(tx, choice.who)
            fight.origins[who] = copy_with(fight.origins[who], state=choice.statblock_state)
            if choice.profile:
                current = fight.profiles[who]
                fight.profiles[who] = copy_with(choice.profile, name=current.name, side=current.side)
                fight.origins[who] = copy_with(fight.origins[who], is_synced=True)
            if choice.use_statblock:
                ruleset, profile = tx.ruleset_of(who), fight.profiles[who]
                tx.set_state(target_from_state(ruleset, profile, choice.fitted_state, who, fight.turn.round))
            summary = "comes back as they now are" if choice.use_statblock else "stays as in this fight"
            tx.log(who, summary, value_changes(tx, who, before))
        return f"choose how {names} came back"


def end_fight_for(tx: FightTransaction, who: int, cleared: Collection[str] = ()) -> None:
    """End whatever lasts only as long as the fight, and the conditions that are named in `cleared`."""
    if not (tx.fight.turn.ended and has_rules_for(tx, who, EncounterEnd)):  # a rule must not run twice
        notify(tx, who, EncounterEnd(), "the fight ends")
    ended = [condition for condition in tx.conditions(who) if condition.is_timed or condition.name in cleared]
    tx.remove_conditions(who, ended)
    for condition in ended:
        tx.log(who, f"{condition.name} ends")


class EndFight(Command, stored_as="End"):
    cleared: tuple[str, ...] = ()  # the names of the party's conditions that are not to carry over
    rewards: Rewards | None = omitted_while(None)  # the campaign adds them to the statblocks

    def apply(self, tx: FightTransaction) -> str:
        for who in tx.fight.lineup:
            end_fight_for(tx, who, self.cleared if tx.fight.profiles[who].side.is_party else ())
        tx.fight.turn = TurnState(round=tx.fight.turn.round, ended=True)
        tx.log(None, "The fight ends")
        if self.rewards:
            tx.log(None, self.rewards.summary, self.rewards.receipt, "reward", is_public=True)
        return "end the fight"
