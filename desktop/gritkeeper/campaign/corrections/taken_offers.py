"""Updates an offer that the GM took, such as moving a tick to AP, when a correction changes the event behind it."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.campaign.log.entries import LogEntry
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.damage.receipt import CHECK_PREFIX, LogLine
from gritkeeper.domain.fight.state import ConditionList, Fight
from gritkeeper.domain.ruleset.conditions import Condition
from gritkeeper.domain.values import Inputs, Refusal, copy_with


class _Offer(NamedTuple):
    who: int | None
    action: str
    inputs: Inputs  # the facts of the event, such as the tick's damage

    def is_like(self, other: "_Offer") -> bool:
        return (self.who, self.action) == (other.who, other.action)

    def is_taken_by(self, command: RunAction) -> bool:
        is_same_action = command.action == self.action and command.targets == (self.who,)
        return is_same_action and all(command.inputs.get(key) == value for key, value in self.inputs.items())


def _offers_in(lines: Sequence[LogLine]) -> list[_Offer]:
    return [_Offer(line.who, line.offer.action, line.offer.inputs) for line in lines if line.offer]


class TakenOffers:
    """Pairs each offer of the old log with the one that a replay makes in its place, or with None."""

    def __init__(self) -> None:
        self._pairs: list[tuple[_Offer, _Offer | None]] = []

    @property
    def are_unchanged(self) -> bool:
        return all(old == new for old, new in self._pairs)

    def pair_up(self, old_lines: Sequence[LogLine], new_lines: Sequence[LogLine]) -> None:
        """Record the offers of one entry, as it was and as it now is. A deleted entry has no new lines."""
        old_offers, new_offers = [offer for offer in _offers_in(old_lines) if offer.inputs], _offers_in(new_lines)
        # An offer replaces the earlier ones that are like it. Checks are each due, and so replace none.
        replacing = [offer for offer in old_offers if not offer.action.startswith(CHECK_PREFIX)]
        self._pairs = [(old, new) for old, new in self._pairs if not any(map(old.is_like, replacing))]
        for offer in list(old_offers):
            if offer in new_offers:
                old_offers.remove(offer)
                new_offers.remove(offer)
                self._pairs.append((offer, offer))
        for offer in old_offers:
            changed = next(filter(offer.is_like, new_offers), None)
            if changed:
                new_offers.remove(changed)
            self._pairs.append((offer, changed))

    def updated(self, command: Command, entry: LogEntry, fight: Fight) -> Command:
        """Return the entry's command with the facts of the offer as it now is. Raise Refusal if it no longer fits.

        A save or a recharge needs no offer, so it stays wherever the fight still has something for it to do.
        """
        if not isinstance(command, RunAction) or command.action == "recharge_ability":
            return command
        pair = next((pair for pair in self._pairs if pair[0].is_taken_by(command)), None)
        if pair is None:
            return command
        self._pairs.remove(pair)
        old, new = pair
        if command.action == "save" and (named := _conditions_named(fight, command)):
            if all(each.effect.save is None for each in named) and _ended_a_save_ends(entry, named[0].name):
                raise Refusal(f"A save no longer ends {named[0].name}.")
            return command
        if new is None:
            raise Refusal("The event that it responded to no longer happens.")
        gms_own = {key: value for key, value in command.inputs.items() if key not in old.inputs}
        return copy_with(command, inputs=gms_own | new.inputs)


def _conditions_named(fight: Fight, save: RunAction) -> list[Condition]:
    held = fight.conditions.get(save.targets[0], ConditionList())
    return [condition for condition in held.conditions if condition.is_named(str(save.inputs["name"]))]


def _ended_a_save_ends(entry: LogEntry, name: str) -> bool:
    """Return whether the entry, as it was first played, removed a condition of this name that a save ends."""
    before = (ConditionList.model_validate(each.before) for each in entry.changes if each.kind == "borne")
    return any(each.is_named(name) and each.effect.save is not None for held in before for each in held.conditions)
