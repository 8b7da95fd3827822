"""Keeps an offer that was taken, such as moving a tick to AP, in step with the event that a correction changes."""

from collections.abc import Sequence
from typing import NamedTuple

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.values import Inputs, Refusal, copy_with


class _Offered(NamedTuple):
    who: int | None
    action: str
    inputs: Inputs  # the facts of the event, such as the tick's damage

    def is_taken_by(self, act: RunAction) -> bool:
        is_same = (self.action, (self.who,)) == (act.action, act.targets)
        return is_same and all(act.inputs.get(key) == value for key, value in self.inputs.items())


def _offered(lines: Sequence[LogLine]) -> list[_Offered]:
    return [_Offered(line.who, line.offer.action, line.offer.inputs) for line in lines if line.offer]


class TakenOffers:
    """Pairs each offer of the old log with the one that a replay makes in its place."""

    def __init__(self) -> None:
        self._pairs: list[tuple[_Offered, _Offered | None]] = []

    def note(self, old: Sequence[LogLine], new: Sequence[LogLine]) -> None:
        """Record the offers of one entry, as it was and as it now is. A deleted entry has no new lines."""
        before, after = [offer for offer in _offered(old) if offer.inputs], _offered(new)
        repeated = {(offer.who, offer.action) for offer in before}
        self._pairs = [pair for pair in self._pairs if (pair[0].who, pair[0].action) not in repeated]
        for offer in list(before):
            if offer in after:
                before.remove(offer)
                after.remove(offer)
                self._pairs.append((offer, offer))
        for offer in before:
            changed = next((each for each in after if (each.who, each.action) == (offer.who, offer.action)), None)
            if changed:
                after.remove(changed)
            self._pairs.append((offer, changed))

    def updated(self, command: Command) -> Command:
        """Return the command with the facts of the offer as it now is. Raise Refusal if that is no longer made."""
        if not isinstance(command, RunAction):
            return command
        pair = next((pair for pair in self._pairs if pair[0].is_taken_by(command)), None)
        if pair is None:
            return command
        self._pairs.remove(pair)
        old, new = pair
        if new is None:
            raise Refusal("What it answered no longer happens.")
        chosen = {key: value for key, value in command.inputs.items() if key not in old.inputs}
        return copy_with(command, inputs=chosen | new.inputs)
