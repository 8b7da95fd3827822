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
from gritkeeper.domain.fight.state import MAX_COMBATANTS, Fight, Participant, Placement
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import numbered
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Origin, target_from_state
from gritkeeper.domain.values import Refusal, Signed, Value, copy_with, stored_as


def _of_its_ruleset(data: Any, info: ValidationInfo) -> Any:
    """A stored command is read with the rulesets, by id, as the context."""
    if isinstance(data, dict) and info.context:
        return info.context[data["ruleset"]].profile_model.model_validate(data)
    return data


AnyProfile = Annotated[SerializeAsAny[Profile], BeforeValidator(_of_its_ruleset)]


def _must_be_free(tx: FightTransaction, name: str, but_for: int | None = None) -> None:
    if any(profile.name == name and who != but_for for who, profile in tx.fight.profiles.items()):
        raise Refusal(f"The fight already has a combatant named {name}.", "name")


class Newcomer(Value):
    who: int
    initiative: Signed | None = None


class AddCombatants(Command, stored_as="Add"):
    profile: AnyProfile
    newcomers: Annotated[tuple[Newcomer, ...], Field(min_length=1)]
    number_namesakes: bool = True
    placement: Annotated[Placement, stored_as("placing")] = Placement()
    origin: Origin | None = None

    def apply(self, tx: FightTransaction) -> str:
        fight = tx.fight
        if len(fight.profiles) + len(self.newcomers) > MAX_COMBATANTS:
            raise Refusal(f"A fight holds {MAX_COMBATANTS} combatants at most.")
        if self.origin and self.origin.in_party:
            self._admit_member(tx, self.origin.key)
        for newcomer, name in zip(self.newcomers, self._names(tx), strict=True):
            _must_be_free(tx, name)
            self._enter(tx, newcomer, self.profile.named(name))
            if name == self.profile.name:
                note_typed_name(tx, newcomer.who)
        ids = [newcomer.who for newcomer in self.newcomers]
        number_as_seen(tx, newly_seen=set(ids))
        tx.log_several(
            ids, f"joins {tx.place}" if fight.has_arrived(ids[0]) else f"will arrive in round {self.placement.arrives}"
        )
        return f"add {tx.names(ids)}"

    def _admit_member(self, tx: FightTransaction, key: int) -> None:
        fight = tx.fight
        if len(self.newcomers) > 1 or any(origin.key == key for origin in fight.origins.values()):
            raise Refusal(f"There is only one {self.profile.name} in the party.", "count")
        fight.info = copy_with(
            fight.info, excluded_keys=tuple(other for other in fight.info.excluded_keys if other != key)
        )

    def _names(self, tx: FightTransaction) -> list[str]:
        if not self.number_namesakes:
            return [self.profile.name] * len(self.newcomers)
        profiles = tx.fight.profiles
        taken = {profile.name: who for who, profile in profiles.items()}
        names, lone = numbered(self.profile.name, len(self.newcomers), taken)
        if lone:
            who = taken[self.profile.name]
            profiles[who] = profiles[who].named(lone)
        return names

    def _enter(self, tx: FightTransaction, newcomer: Newcomer, profile: Profile) -> None:
        fight, who = tx.fight, newcomer.who
        if who <= fight.order.last_id:
            raise Refusal("That combatant has already been added.")
        fight.order = copy_with(fight.order, last_id=who, slot_ids=(*fight.order.slot_ids, who))
        fight.profiles[who] = profile
        fight.participants[who] = Participant(initiative=newcomer.initiative, **dict(self.placement))
        if self.origin:
            fight.origins[who] = self.origin
        state = self.origin.state if self.origin else None
        tx.set_state(target_from_state(tx.ruleset_of(who), profile, state, who, fight.turn.round))
        if (first := fight.group_of(who)[0]) == who:
            take_seat(tx, who)
        else:
            tx.update_participant(who, initiative=fight.participants[first].initiative)
            tx.set_order(fight.order.slot_ids)
        wait_if_passed(tx, who)


class EditCombatant(Command, stored_as="Edit"):
    who: int
    profile: AnyProfile

    def apply(self, tx: FightTransaction) -> str:
        fight, who, new = tx.fight, self.who, self.profile
        old_name = tx.name(who)
        old = fight.profiles[who]
        _must_be_free(tx, new.name, but_for=who)
        if new.ruleset != old.ruleset:
            raise Refusal("A combatant keeps its ruleset.")
        dials = dials_of(tx, who)
        if new.stats != old.stats:
            fight.pools[who] = tx.ruleset_of(who).pools_after_edit(fight.target(who), new.stats)
        if who in fight.origins and copy_with(new, name=old.name, side=old.side) != old:
            fight.origins[who] = copy_with(fight.origins[who], is_synced=False)
        fight.profiles[who] = new
        if renamed := new.name != old_name:
            note_typed_name(tx, who)
        tx.log(who, f"was {old_name}" if renamed else "edited", dials_moved(dials, dials_of(tx, who)))
        return f"rename {old_name}" if renamed and new == old.named(new.name) else f"edit {old_name}"

    def rebased(self, changed: Sequence[Change], fight: Fight) -> Self:
        """It holds the whole profile, but meant only what it changed."""
        was = next((each.before for each in changed if each[:2] == ("profiles", self.who)), None)
        if was and (now := fight.profiles.get(self.who)) and now.ruleset == self.profile.ruleset:
            with suppress(ValidationError):  # the two changes do not go together
                both = merged(was, self.profile.model_dump(mode="json"), now.model_dump(mode="json"))
                return copy_with(self, profile=type(now).model_validate(both))
        return self


def merged(was: Any, edited: Any, now: Any) -> Any:
    """What was edited, laid over what there is now."""
    if isinstance(was, dict) and isinstance(edited, dict) and isinstance(now, dict):
        return {key: merged(was.get(key, now[key]), edited[key], now[key]) for key in now}
    return now if edited == was else edited


class ApplyTuning(Command, stored_as="Tune"):
    """Several edits and removals as one step."""

    edits: tuple[EditCombatant, ...] = ()
    removed: tuple[int, ...] = ()

    def apply(self, tx: FightTransaction) -> str:
        names = tx.names([*(edit.who for edit in self.edits), *self.removed])
        for edit in self.edits:
            edit.apply(tx)
        if self.removed:
            RemoveCombatants(targets=self.removed).apply(tx)
        return f"tune {names}"

    def rebased(self, changed: Sequence[Change], fight: Fight) -> Self:
        return copy_with(self, edits=tuple(edit.rebased(changed, fight) for edit in self.edits))


class RemoveCombatants(Command, stored_as="Remove"):
    targets: tuple[int, ...]

    def apply(self, tx: FightTransaction) -> str:
        fight = tx.fight
        names = tx.names(self.targets)
        tx.log_several(self.targets, f"leaves {tx.place}")
        for who in self.targets:
            if (origin := fight.origins.get(who)) and origin.in_party:
                fight.info = copy_with(fight.info, excluded_keys=(*fight.info.excluded_keys, origin.key))
        take_out(tx, self.targets)
        return f"remove {names}"


def take_out(tx: FightTransaction, several: Collection[int]) -> None:
    fight = tx.fight
    for who in several:
        del fight.profiles[who], fight.pools[who], fight.conditions[who]
        fight.origins.pop(who, None)
    if fight.turn.active_slot in several:
        turns.replace_removed_active(tx)
    anchors = {condition.anchor for borne in fight.conditions.values() for condition in borne.conditions}
    fight.participants = {
        who: seat for who, seat in fight.participants.items() if who in fight.profiles or who in anchors
    }
    tx.set_order(who for who in fight.order.slot_ids if who in fight.participants)
    tx.update_turn(
        goes_next=tuple(who for who in fight.turn.goes_next if who in fight.participants),
        delayed=tuple(who for who in fight.turn.delayed if who in fight.participants),
    )
