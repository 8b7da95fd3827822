"""Commands that use an ability or give an item away, and how any command pays for the ability that it uses."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import ValidationError

from gritkeeper.domain.abilities import Ability, Attack
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.receipt import Receipt
from gritkeeper.domain.fight.conditions import inflict_condition
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.weapons import ability_named
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import SetByHand
from gritkeeper.domain.statblock import with_stats_of
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Refusal, copy_with, form_field_of


class Payment(NamedTuple):
    who: int
    ability: Ability
    receipt: Receipt


def pay_for(tx: FightTransaction, who: int | None, name: str) -> Payment | None:
    """Spend a use of the ability, and its cost. It is never refused: the GM has been asked, if there was too little.

    Return what to log, or None for an ability that has neither limits nor a trigger.
    """
    ability = ability_named(tx.fight, who, name) if who and name else None
    if who is None or ability is None or not (ability.is_limited or ability.trigger):
        return None
    outcome = uses.spend(tx.fight.target(who), ability)
    tx.fight.pools[who] = outcome.pools
    return Payment(who, ability, outcome.receipt)


def log_payment(tx: FightTransaction, payment: Payment | None) -> None:
    if payment:
        tx.log(payment.who, f"uses {payment.ability.name}", payment.receipt, ability=payment.ability.name)


class UseAbility(Command, stored_as="UseAbility"):
    """Use a trait, or an attack that only gives its targets a condition."""

    by: int
    name: str
    targets: tuple[int, ...] = ()

    def apply(self, tx: FightTransaction) -> str:
        user, ability = tx.name_of(self.by), ability_named(tx.fight, self.by, self.name)
        if ability is None:
            raise Refusal(f"{user} has no ability named {self.name}.")
        payment = pay_for(tx, self.by, self.name)
        names = tx.label_for(self.targets) if self.targets else ""
        if isinstance(ability, Attack) and ability.condition:
            for who in self.targets:
                inflict_condition(tx, who, ability.condition, self.by)
        log_payment(tx, payment or (None if tx.lines else Payment(self.by, ability, ())))
        return f"{self.name} on {names}" if names else f"{user} uses {self.name}"


class GiveItem(Command, stored_as="GiveItem"):
    """Move an item to another combatant of the same game, with its abilities, its armor and what it has spent."""

    who: int
    to: int
    name: str

    def apply(self, tx: FightTransaction) -> str:
        name, key = self._checked_name(tx), self.name.lower()
        ruleset, giver = tx.ruleset_of(self.who), tx.fight.target(self.who)
        giver_profile, receiver_profile = self._moved(tx, key)
        old_values = {value.id: value.value for value in ruleset.editable_values(giver)}
        receiver_ids = {value.id for value in ruleset.editable_values(tx.fight.target(self.to))}
        for who, profile in ((self.who, giver_profile), (self.to, receiver_profile)):
            target = tx.fight.target(who)
            tx.fight.profiles[who] = profile
            tx.fight.pools[who] = with_stats_of(ruleset, target, profile).pools
            if who in tx.fight.origins and tx.fight.is_prepared:
                tx.fight.origins[who] = copy_with(tx.fight.origins[who], is_synced=False)
        values = {value.id: value.value for value in ruleset.editable_values(tx.fight.target(self.to))}
        if carried := {id_: old_values[id_] for id_ in values if id_ in old_values and id_ not in receiver_ids}:
            tx.resolve(self.to, SetByHand(values=values | carried))
        tx.log(self.who, f"gives {name} to {tx.name_of(self.to)}")
        return f"give {name} to {tx.name_of(self.to)}"

    def _checked_name(self, tx: FightTransaction) -> str:
        giver, receiver, ruleset, key = (
            tx.name_of(self.who),
            tx.name_of(self.to),
            tx.ruleset_of(self.who),
            self.name.lower(),
        )
        name = ruleset.item_names(tx.fight.target(self.who)).get(key)
        if name is None:
            raise Refusal(f"{giver} has no item named {self.name}.", "name")
        if tx.ruleset_of(self.to) is not ruleset:
            raise Refusal(f"{receiver} plays another game, which has no place for {name}.", "to")
        if key in ruleset.item_names(tx.fight.target(self.to)):
            raise Refusal(f"{receiver} already has an item named {name}.", "to")
        return name

    def _moved(self, tx: FightTransaction, key: str) -> tuple[Profile, Profile]:
        """Return the two profiles, with each row that belongs to the item moved from the first to the second."""
        profile = tx.fight.profiles[self.who]
        giver, receiver = (tx.fight.profiles[who].model_dump(mode="json") for who in (self.who, self.to))
        for name, field in type(profile.stats).model_fields.items():
            if (form_field := form_field_of(field)) and form_field.is_gear:
                _move_rows(giver["stats"], receiver["stats"], name, lambda row: row.get("name", "").lower() == key)
        moved = _move_rows(giver, receiver, "attacks", lambda row: (row.get("item") or row["name"]).lower() == key)
        moved += _move_rows(giver, receiver, "traits", lambda row: row.get("item", "").lower() == key)
        for row in moved:
            row.pop("phase", None)  # the phases are the giver's own
        for attacks in (giver["attacks"], receiver["attacks"]):
            _drop_missing_follow_ups(attacks)
        # A counter goes along if the receiver lacks it. The giver keeps its own only if another ability needs it.
        needed = {row.get("counter", "").lower() for row in (*giver["attacks"], *giver["traits"])}
        lacking = {row.get("counter", "").lower() for row in moved}
        lacking -= {row["name"].lower() for row in receiver.get("counters", ())}
        counters = _move_rows(giver, receiver, "counters", lambda row: row["name"].lower() in lacking)
        giver["counters"] += [row for row in counters if row["name"].lower() in needed]
        try:
            return type(profile).model_validate(giver), type(profile).model_validate(receiver)
        except ValidationError as error:
            raise Refusal(f"It cannot be given: {validation_messages(error)[0]}.", "name") from None


def _drop_missing_follow_ups(attacks: list[JsonObject]) -> None:
    """Take out of each attack's `then` the attacks that the combatant does not have."""
    names = {row["name"].lower() for row in attacks}
    for row in attacks:
        row["then"] = [name for name in row.get("then", ()) if name.lower() in names]


def _move_rows(giver: JsonObject, receiver: JsonObject, field: str, belongs: Callable[[Any], bool]) -> list[Any]:
    rows = giver.get(field, [])
    moved = [row for row in rows if belongs(row)]
    giver[field], receiver[field] = [row for row in rows if not belongs(row)], [*receiver.get(field, ()), *moved]
    return moved
