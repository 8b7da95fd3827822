"""Commands about the encounter as a whole, and about what it takes from the campaign."""

from collections.abc import Collection
from typing import ClassVar

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import dials_moved, dials_of
from gritkeeper.domain.commands.roster import AnyProfile
from gritkeeper.domain.fight.state import Turn
from gritkeeper.domain.fight.transaction import Play
from gritkeeper.domain.ruleset.actions import EncounterEnd
from gritkeeper.domain.statblock import Origin, State, left_so
from gritkeeper.domain.values import Name, Notes, Value, but


class RenameFight(Command, stored_as="RenameFight"):
    after_the_end: ClassVar[bool] = True

    name: Name

    def play(self, play: Play) -> str:
        play.fight.heading = but(play.fight.heading, name=self.name)
        play.log(None, f"The encounter is now called {self.name}")
        return "rename the encounter"


class WriteNotes(Command, stored_as="WriteNotes"):
    after_the_end: ClassVar[bool] = True

    notes: Notes

    def play(self, play: Play) -> str:
        play.fight.heading = but(play.fight.heading, notes=self.notes)
        return "the encounter's notes"


class Link(Command, stored_as="Link"):
    """The combatant has been stored as this statblock."""

    after_the_end: ClassVar[bool] = True

    who: int
    origin: Origin
    cleared: tuple[str, ...] = ()  # the conditions that the stored copy goes without

    def play(self, play: Play) -> str:
        where = "the party" if self.origin.in_party else "the bestiary"
        play.log(self.who, f"is kept as it is, in {where}" if self.origin.state else f"is saved to {where}")
        play.fight.origins[self.who] = self.origin
        return f"save {play.name(self.who)} to {where}"


class Settlement(Value):
    who: int
    theirs: State | None  # what its statblock now says
    taken: bool  # else it stays as this fight has it
    fitted: State | None  # theirs, on the stats that it has here
    profile: AnyProfile | None = None  # its statblock's, if that is taken too


class Settle(Command, stored_as="Settle"):
    """For those who have changed both here and elsewhere."""

    by_hand: ClassVar[bool] = True

    settlements: tuple[Settlement, ...]

    def play(self, play: Play) -> str:
        fight, names = play.fight, play.names([each.who for each in self.settlements])
        for each in self.settlements:
            who, before = each.who, dials_of(play, each.who)
            fight.origins[who] = but(fight.origins[who], state=each.theirs)
            if each.profile:
                here = fight.profiles[who]
                fight.profiles[who] = but(each.profile, name=here.name, side=here.side)
                fight.origins[who] = but(fight.origins[who], follows=True)
            if each.taken:
                play.leave_as(left_so(play.game(who).ruleset, fight.profiles[who], each.fitted, who, fight.turn.round))
            what = "comes back as they now are" if each.taken else "stays as in this fight"
            play.log(who, what, dials_moved(before, dials_of(play, who)))
        return f"choose how {names} came back"


def wind_down(play: Play, who: int, cleared: Collection[str] = ()) -> None:
    """Ends what lasts only as long as the fight, and the conditions named."""
    play.resolve(who, EncounterEnd())
    conditions = play.conditions(who)
    timed = [each for each in conditions if each.is_timed or each.name in cleared]
    play.bear(who, (each for each in conditions if each not in timed))
    for condition in timed:
        play.log(who, f"{condition.name} ends")


class End(Command, stored_as="End"):
    cleared: tuple[str, ...] = ()  # conditions of the party that would otherwise carry over

    def play(self, play: Play) -> str:
        for who in play.fight.lineup:
            wind_down(play, who, self.cleared if play.fight.profiles[who].side == "party" else ())
        play.fight.turn = Turn(round=play.fight.turn.round, ended=True)
        play.log(None, "The fight ends")
        return "end the fight"
