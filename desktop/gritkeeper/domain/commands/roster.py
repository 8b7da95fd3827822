"""Commands that change who is in the fight."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationError, ValidationInfo

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import dials_moved, dials_of
from gritkeeper.domain.commands.turn_order import take_seat, wait_if_passed
from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.public_names import note_typed_name, number_as_seen
from gritkeeper.domain.fight.records import Change
from gritkeeper.domain.fight.state import MOST_COMBATANTS, Fight, Placing, Seat
from gritkeeper.domain.fight.transaction import Play
from gritkeeper.domain.names import numbered
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Origin, left_so
from gritkeeper.domain.values import Refusal, Signed, Value, but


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


class Add(Command, stored_as="Add"):
    profile: AnyProfile
    newcomers: Annotated[tuple[Newcomer, ...], Field(min_length=1)]
    number_namesakes: bool = True
    placing: Placing = Placing()
    origin: Origin | None = None

    def play(self, play: Play) -> str:
        fight = play.fight
        if len(fight.profiles) + len(self.newcomers) > MOST_COMBATANTS:
            raise Refusal(f"A fight holds {MOST_COMBATANTS} combatants at most.")
        if self.origin and self.origin.in_party:
            self._admit_member(play, self.origin.key)
        for newcomer, name in zip(self.newcomers, self._names(play), strict=True):
            _must_be_free(play, name)
            self._enter(play, newcomer, self.profile.named(name))
            if name == self.profile.name:
                note_typed_name(play, newcomer.who)
        ids = [newcomer.who for newcomer in self.newcomers]
        number_as_seen(play, newly_seen=set(ids))
        play.log_several(
            ids, f"joins {play.place}" if fight.has_arrived(ids[0]) else f"will arrive in round {self.placing.arrives}"
        )
        return f"add {play.names(ids)}"

    def _admit_member(self, play: Play, key: int) -> None:
        fight = play.fight
        if len(self.newcomers) > 1 or any(origin.key == key for origin in fight.origins.values()):
            raise Refusal(f"There is only one {self.profile.name} in the party.", "count")
        fight.heading = but(fight.heading, without=tuple(other for other in fight.heading.without if other != key))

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

    def _enter(self, play: Play, newcomer: Newcomer, profile: Profile) -> None:
        fight, who = play.fight, newcomer.who
        if who <= fight.order.last_id:
            raise Refusal("That combatant has already been added.")
        fight.order = but(fight.order, last_id=who, seats=(*fight.order.seats, who))
        fight.profiles[who] = profile
        fight.seats[who] = Seat(initiative=newcomer.initiative, **dict(self.placing))
        if self.origin:
            fight.origins[who] = self.origin
        state = self.origin.state if self.origin else None
        play.leave_as(left_so(play.game(who).ruleset, profile, state, who, fight.turn.round))
        if (first := fight.group_of(who)[0]) == who:
            take_seat(play, who)
        else:
            play.set_seat(who, initiative=fight.seats[first].initiative)
            play.set_order(fight.order.seats)
        wait_if_passed(play, who)


class Edit(Command, stored_as="Edit"):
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
        if who in fight.origins and but(new, name=old.name, side=old.side) != old:
            fight.origins[who] = but(fight.origins[who], follows=False)
        fight.profiles[who] = new
        if renamed := new.name != old_name:
            note_typed_name(play, who)
        play.log(who, f"was {old_name}" if renamed else "edited", dials_moved(dials, dials_of(play, who)))
        return f"rename {old_name}" if renamed and new == old.named(new.name) else f"edit {old_name}"

    def rebased(self, changed: Sequence[Change], fight: Fight) -> Self:
        """It holds the whole profile, but meant only what it changed."""
        was = next((each.before for each in changed if each[:2] == ("profiles", self.who)), None)
        if was and (now := fight.profiles.get(self.who)) and now.ruleset == self.profile.ruleset:
            with suppress(ValidationError):  # the two changes do not go together
                both = merged(was, self.profile.model_dump(mode="json"), now.model_dump(mode="json"))
                return but(self, profile=type(now).model_validate(both))
        return self


def merged(was: Any, edited: Any, now: Any) -> Any:
    """What was edited, laid over what there is now."""
    if isinstance(was, dict) and isinstance(edited, dict) and isinstance(now, dict):
        return {key: merged(was.get(key, now[key]), edited[key], now[key]) for key in now}
    return now if edited == was else edited


class Tune(Command, stored_as="Tune"):
    """Several edits and removals as one step."""

    edits: tuple[Edit, ...] = ()
    removed: tuple[int, ...] = ()

    def play(self, play: Play) -> str:
        names = play.names([*(edit.who for edit in self.edits), *self.removed])
        for edit in self.edits:
            edit.play(play)
        if self.removed:
            Remove(targets=self.removed).play(play)
        return f"tune {names}"

    def rebased(self, changed: Sequence[Change], fight: Fight) -> Self:
        return but(self, edits=tuple(edit.rebased(changed, fight) for edit in self.edits))


class Remove(Command, stored_as="Remove"):
    targets: tuple[int, ...]

    def play(self, play: Play) -> str:
        fight = play.fight
        names = play.names(self.targets)
        play.log_several(self.targets, f"leaves {play.place}")
        for who in self.targets:
            if (origin := fight.origins.get(who)) and origin.in_party:
                fight.heading = but(fight.heading, without=(*fight.heading.without, origin.key))
        take_out(play, self.targets)
        return f"remove {names}"


def take_out(play: Play, several: Collection[int]) -> None:
    fight = play.fight
    for who in several:
        del fight.profiles[who], fight.pools[who], fight.borne[who]
        fight.origins.pop(who, None)
    if fight.turn.active in several:
        turns.lose_the_active(play)
    anchors = {condition.anchor for borne in fight.borne.values() for condition in borne.conditions}
    fight.seats = {who: seat for who, seat in fight.seats.items() if who in fight.profiles or who in anchors}
    play.set_order(who for who in fight.order.seats if who in fight.seats)
    play.set_turn(
        cutting_in=tuple(who for who in fight.turn.cutting_in if who in fight.seats),
        delayed=tuple(who for who in fight.turn.delayed if who in fight.seats),
    )
