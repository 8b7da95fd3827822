"""Commands that change who is in the fight."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationError, ValidationInfo

from gritkeeper.domain.commands.base import Command, PassesTurn
from gritkeeper.domain.commands.damage import editable_values_of, value_changes
from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.initiative import (
    Initiatives,
    follow_profile,
    forget_missing_slots,
    link_companions,
    miss_round_if_passed,
    place_by_initiative,
    set_initiatives,
)
from gritkeeper.domain.fight.public_names import record_typed_name, renumber_for_players
from gritkeeper.domain.fight.records import RecordChange
from gritkeeper.domain.fight.state import MAX_COMBATANTS, Fight, Participant, Placement, combatant_of
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.triggers import end_sustained
from gritkeeper.domain.names import numbered_names
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.stats import STORED
from gritkeeper.domain.statblock import Origin, target_from_state, with_stats_of
from gritkeeper.domain.values import Positive, Refusal, Value, copy_with, omitted_while, stored_as

_MISSING = object()


def _validate_with_its_ruleset(data: Any, info: ValidationInfo) -> Any:
    """Read a stored profile with its ruleset's model. The validation context is the `RulesetRegistry`."""
    if isinstance(data, dict) and info.context:
        return info.context[data["ruleset"]].load_profile(data)
    return data


AnyProfile = Annotated[SerializeAsAny[Profile], BeforeValidator(_validate_with_its_ruleset)]


def _require_unused_name(tx: FightTransaction, name: str, except_for: int | None = None) -> None:
    if any(profile.name == name and who != except_for for who, profile in tx.fight.profiles.items()):
        raise Refusal(f"The fight already has a combatant named {name}.", "name")


class Newcomer(Value):
    who: int
    initiative: Initiatives = None
    health: Positive | None = omitted_while(None)  # its own maximum, where each newcomer rolled for it


class AddCombatants(Command, stored_as="Add"):
    """Add one or more combatants that have the same profile."""

    profile: AnyProfile
    newcomers: Annotated[tuple[Newcomer, ...], Field(min_length=1)]
    number_namesakes: bool = True  # if false, a name that is in use is refused
    placement: Annotated[Placement, stored_as("placing")] = Placement()
    origin: Origin | None = None
    continues: bool = omitted_while(False)  # it was added together with the one before it, and shares its undo

    def apply(self, tx: FightTransaction) -> str:
        fight = tx.fight
        if len(fight.profiles) + len(self.newcomers) > MAX_COMBATANTS:
            raise Refusal(f"A fight holds {MAX_COMBATANTS} combatants at most.")
        if self.origin and self.origin.in_party:
            self._include_party_member(tx, self.origin.key)
        for newcomer, name in zip(self.newcomers, self._assign_names(tx), strict=True):
            _require_unused_name(tx, name)
            self._add_one(tx, newcomer, self._profile_for(tx, newcomer).with_name(name))
            if name == self.profile.name:
                record_typed_name(tx, newcomer.who)
        ids = [newcomer.who for newcomer in self.newcomers]
        link_companions(tx)
        renumber_for_players(tx, newly_seen=set(ids))
        is_here = fight.has_arrived(ids[0])
        tx.log_each(ids, f"joins {tx.scene_name}" if is_here else f"will arrive in round {self.placement.arrives}")
        return f"add {tx.label_for(ids)}"

    def _include_party_member(self, tx: FightTransaction, key: int) -> None:
        fight = tx.fight
        if len(self.newcomers) > 1 or any(origin.key == key for origin in fight.origins.values()):
            raise Refusal(f"There is only one {self.profile.name} in the party.", "count")
        still_excluded = tuple(other for other in fight.info.excluded_keys if other != key)
        fight.info = copy_with(fight.info, excluded_keys=still_excluded)

    def _assign_names(self, tx: FightTransaction) -> list[str]:
        if not self.number_namesakes:
            return [self.profile.name] * len(self.newcomers)
        profiles = tx.fight.profiles
        taken = {profile.name: who for who, profile in profiles.items()}
        names, renamed_namesake = numbered_names(self.profile.name, len(self.newcomers), taken)
        if renamed_namesake:
            who = taken[self.profile.name]
            profiles[who] = profiles[who].with_name(renamed_namesake)
        return names

    def _profile_for(self, tx: FightTransaction, newcomer: Newcomer) -> Profile:
        stat = tx.rulesets[self.profile.ruleset].health_stat
        if newcomer.health is None or not stat:
            return self.profile
        return copy_with(self.profile, stats=copy_with(self.profile.stats, **{stat: newcomer.health}))

    def _add_one(self, tx: FightTransaction, newcomer: Newcomer, profile: Profile) -> None:
        fight, who = tx.fight, newcomer.who
        if who <= fight.order.last_id:
            raise Refusal("That combatant has already been added.")
        fight.order = copy_with(fight.order, last_id=who, slot_ids=(*fight.order.slot_ids, who))
        fight.profiles[who] = profile
        fight.participants[who] = Participant(**dict(self.placement))
        if self.origin:
            fight.origins[who] = self.origin
        state = self.origin.state if self.origin else None
        tx.set_state(target_from_state(tx.ruleset_of(who), profile, state, who, fight.turn.round))
        first_of_group = fight.group_of(who)[0]
        if first_of_group == who:
            given = newcomer.initiative if isinstance(newcomer.initiative, tuple) else (newcomer.initiative,)
            given = (profile.acts_at if given[0] is None else given[0], *given[1:])
            count = len(given) if self.placement.group else max(len(given), profile.turns)
            set_initiatives(tx, who, (*given, *[None] * count)[:count])
            for slot_id in fight.slots_of(who):
                place_by_initiative(tx, slot_id)
        else:
            tx.update_participant(who, initiative=fight.participants[first_of_group].initiative)
            tx.set_order(fight.order.slot_ids)
        for slot_id in fight.slots_of(who):
            miss_round_if_passed(tx, slot_id)


class EditCombatant(Command, stored_as="Edit"):
    """Replace a combatant's profile. What it has lost stays lost."""

    who: int
    profile: AnyProfile

    def apply(self, tx: FightTransaction) -> str:
        fight, who, new = tx.fight, self.who, self.profile
        old_name = tx.name_of(who)
        old = fight.profiles[who]
        _require_unused_name(tx, new.name, except_for=who)
        if new.ruleset != old.ruleset:
            raise Refusal("A combatant keeps its ruleset.")
        values = editable_values_of(tx, who)
        fight.pools[who] = with_stats_of(tx.ruleset_of(who), fight.target(who), new).pools
        if who in fight.origins and copy_with(new, name=old.name, side=old.side) != old:
            fight.origins[who] = copy_with(fight.origins[who], is_synced=False)
        fight.profiles[who] = new
        follow_profile(tx, who, old)
        if renamed := new.name != old_name:
            record_typed_name(tx, who)
        tx.log(who, f"was {old_name}" if renamed else "edited", value_changes(tx, who, values))
        return f"rename {old_name}" if renamed and new == old.with_name(new.name) else f"edit {old_name}"

    def rebased(self, old_changes: Sequence[RecordChange], fight: Fight) -> Self:
        """Return an edit of only the fields that the GM changed, so that a corrected one stays. A list is one field."""
        base = next((old.before for old in old_changes if old.kind == "profiles" and old.who == self.who), None)
        current = fight.profiles.get(self.who)
        if base and current and current.ruleset == self.profile.ruleset:
            with suppress(ValidationError):  # the edit and the correction are not valid together
                fields = three_way_merge(base, self.profile.model_dump(mode="json"), current.model_dump(mode="json"))
                return copy_with(self, profile=type(current).model_validate(fields, context=STORED))
        return self


def three_way_merge(base: Any, edited: Any, current: Any) -> Any:
    """Return the JSON value `current`, with each field in which `edited` differs from `base` taken from `edited`."""
    if isinstance(base, dict) and isinstance(edited, dict) and isinstance(current, dict):
        keys = current | edited  # a field that has its default may be missing from any of the three
        merged = {key: three_way_merge(*(each.get(key, _MISSING) for each in (base, edited, current))) for key in keys}
        return {key: value for key, value in merged.items() if value is not _MISSING}
    return current if edited == base else edited


class ApplyTuning(PassesTurn, stored_as="Tune"):
    """Apply the changes that were tried or proposed in a forecast, as one undo step."""

    edits: tuple[EditCombatant, ...] = ()
    added: tuple[AddCombatants, ...] = omitted_while(())
    removed: tuple[int, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.edits or self.added or self.removed)

    def pass_turn(self, tx: FightTransaction) -> str:
        for addition in self.added:
            addition.apply(tx)
        newcomers = (newcomer.who for addition in self.added for newcomer in addition.newcomers)
        names = tx.label_for(list(dict.fromkeys((*(edit.who for edit in self.edits), *newcomers, *self.removed))))
        for edit in self.edits:
            edit.apply(tx)
        if self.removed:
            RemoveCombatants(targets=self.removed).apply(tx)
        return f"tune {names}"

    def rebased(self, old_changes: Sequence[RecordChange], fight: Fight) -> Self:
        return copy_with(self, edits=tuple(edit.rebased(old_changes, fight) for edit in self.edits))


class RemoveCombatants(PassesTurn, stored_as="Remove"):
    targets: tuple[int, ...]

    def pass_turn(self, tx: FightTransaction) -> str:
        fight = tx.fight
        names = tx.label_for(self.targets)
        tx.log_each(self.targets, f"leaves {tx.scene_name}")
        for who in self.targets:
            if (origin := fight.origins.get(who)) and origin.in_party:
                fight.info = copy_with(fight.info, excluded_keys=(*fight.info.excluded_keys, origin.key))
        remove_from_fight(tx, self.targets)
        return f"remove {names}"


def remove_from_fight(tx: FightTransaction, ids: Collection[int]) -> None:
    """Remove the combatants without logging it, which may pass the turn. A slot that anchors a condition stays."""
    fight = tx.fight
    for who in ids:
        end_sustained(tx, who, lambda condition: True)
    for who in ids:
        del fight.profiles[who], fight.pools[who], fight.conditions[who]
        fight.origins.pop(who, None)
    tx.update_turn(interrupting=tuple(who for who in fight.turn.interrupting if who not in ids))
    if fight.turn.active_slot is not None and combatant_of(fight.turn.active_slot) in ids:
        turns.replace_removed_active(tx)
    anchors = {condition.anchor for who in fight.conditions for condition in tx.conditions(who)}
    for slot_id in fight.participants.keys() - anchors:
        if fight.owner_of(slot_id) is None:
            del fight.participants[slot_id]
    forget_missing_slots(tx)
