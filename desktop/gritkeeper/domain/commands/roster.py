"""Commands that change who is in the fight."""

from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny, ValidationInfo

from gritkeeper.domain import turns
from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.commands.order import take_seat
from gritkeeper.domain.commands.pools import dials_moved, dials_of
from gritkeeper.domain.fight import MOST_COMBATANTS, Heading, Seat
from gritkeeper.domain.naming import numbered
from gritkeeper.domain.play import Play
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.values import Name, Refusal, Signed, Value, but


def _of_its_ruleset(data: Any, info: ValidationInfo) -> Any:
    """A stored command is read with the rulesets, by id, as the context."""
    if isinstance(data, dict) and info.context:
        return info.context[data["ruleset"]].profile_model.model_validate(data)
    return data


AnyProfile = Annotated[SerializeAsAny[Profile], BeforeValidator(_of_its_ruleset)]


def _must_be_free(play: Play, name: str, but_for: int | None = None) -> None:
    if any(profile.name == name and who != but_for for who, profile in play.fight.profiles.items()):
        raise Refusal(f"The fight already has a combatant named {name}.", "name")


class Newcomer(Value):
    who: int
    initiative: Signed | None = None


class Add(Command):
    profile: AnyProfile
    newcomers: tuple[Newcomer, ...]
    number_namesakes: bool = True

    def play(self, play: Play) -> str:
        fight = play.fight
        if len(fight.profiles) + len(self.newcomers) > MOST_COMBATANTS:
            raise Refusal(f"A fight holds {MOST_COMBATANTS} combatants at most.")
        for newcomer, name in zip(self.newcomers, self._names(play), strict=True):
            _must_be_free(play, name)
            self._enter(play, newcomer, self.profile.named(name))
        return f"add {play.names([newcomer.who for newcomer in self.newcomers])}"

    def _names(self, play: Play) -> list[str]:
        if not self.number_namesakes:
            return [self.profile.name] * len(self.newcomers)
        profiles = play.fight.profiles
        taken = {profile.name: who for who, profile in profiles.items()}
        names, lone = numbered(self.profile.name, len(self.newcomers), taken)
        if lone:
            who = taken[self.profile.name]
            profiles[who] = profiles[who].named(lone)
        return names

    @staticmethod
    def _enter(play: Play, newcomer: Newcomer, profile: Profile) -> None:
        fight, who = play.fight, newcomer.who
        if who <= fight.order.last_id:
            raise Refusal("That combatant has already been added.")
        fight.order = but(fight.order, last_id=who)
        fight.profiles[who] = profile
        fight.pools[who] = play.game(who).ruleset.whole(profile.stats)
        fight.seats[who] = Seat(initiative=newcomer.initiative)
        play.bear(who, ())
        take_seat(play, who)
        seats = fight.order.seats
        if fight.turn.active is not None and seats.index(who) < seats.index(fight.turn.active):
            play.set_seat(who, last_round=fight.turn.round)  # its place has passed for this round
        play.log(who, "joins the fight")


class Edit(Command):
    who: int
    profile: AnyProfile

    def play(self, play: Play) -> str:
        fight, who, new = play.fight, self.who, self.profile
        old_name = play.name(who)
        old = fight.profiles[who]
        _must_be_free(play, new.name, but_for=who)
        if new.ruleset != old.ruleset:
            raise Refusal("A combatant keeps its ruleset.")
        dials = dials_of(play, who)
        if new.stats != old.stats:
            fight.pools[who] = play.game(who).ruleset.refit(fight.target(who), new.stats)
        fight.profiles[who] = new
        renamed = new.name != old_name
        play.log(who, f"was {old_name}" if renamed else "edited", dials_moved(dials, dials_of(play, who)))
        return f"rename {old_name}" if renamed and new == old.named(new.name) else f"edit {old_name}"


class Remove(Command):
    targets: tuple[int, ...]

    def play(self, play: Play) -> str:
        fight = play.fight
        names = play.names(self.targets)
        for who in self.targets:
            play.log(who, "leaves the fight")
            del fight.profiles[who], fight.pools[who], fight.borne[who]
        if fight.turn.active in self.targets:
            turns.end_turn(play)
            turns.move_on(play)
        self._free_seats(play)
        return f"remove {names}"

    @staticmethod
    def _free_seats(play: Play) -> None:
        fight = play.fight
        anchors = {condition.anchor for borne in fight.borne.values() for condition in borne.conditions}
        fight.seats = {who: seat for who, seat in fight.seats.items() if who in fight.profiles or who in anchors}
        play.set_order(who for who in fight.order.seats if who in fight.seats)
        play.set_turn(
            cutting_in=tuple(who for who in fight.turn.cutting_in if who in fight.seats),
            delayed=tuple(who for who in fight.turn.delayed if who in fight.seats),
        )


class RenameFight(Command):
    name: Name

    def play(self, play: Play) -> str:
        play.fight.heading = Heading(name=self.name)
        play.log(None, f"The encounter is now called {self.name}")
        return "rename the encounter"
