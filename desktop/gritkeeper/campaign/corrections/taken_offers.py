"""Updates an offer that the GM took, such as moving a tick to AP, when a correction changes the event behind it."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.damage.receipt import LogLine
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

    def pair_up(self, old_lines: Sequence[LogLine], new_lines: Sequence[LogLine]) -> None:
        """Record the offers of one entry, as it was and as it now is. A deleted entry has no new lines."""
        old_offers, new_offers = [offer for offer in _offers_in(old_lines) if offer.inputs], _offers_in(new_lines)
        # An offer replaces the earlier ones that are like it.
        self._pairs = [(old, new) for old, new in self._pairs if not any(map(old.is_like, old_offers))]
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

    def updated(self, command: Command) -> Command:
        """Return the command with the facts of the offer as it now is. Raise Refusal if that is no longer made."""
        for old, new in self._pairs:
            if isinstance(command, RunAction) and old.is_taken_by(command):
                self._pairs.remove((old, new))
                if new is None:
                    raise Refusal("The event that it responded to no longer happens.")
                gms_own = {key: value for key, value in command.inputs.items() if key not in old.inputs}
                return copy_with(command, inputs=gms_own | new.inputs)
        return command
