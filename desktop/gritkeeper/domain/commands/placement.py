"""The command that says how combatants stand in the fight: hidden, grouped, on which side, and from which round."""

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.turn_order import wait_if_passed
from gritkeeper.domain.fight.public_names import number_as_seen, shows_own_name
from gritkeeper.domain.fight.state import Round
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.profile import Side
from gritkeeper.domain.values import Label, Refusal, copy_with

_MAX_NAMED = 3


class SetPlacement(Command, stored_as="Place"):
    """What is None stays as it is."""

    targets: tuple[int, ...]
    side: Side | None = None
    hidden: bool | None = None
    alias: Label | None = None
    arrives: Round | None = None
    grouped: bool | None = None
    absent: bool | None = None

    def apply(self, tx: FightTransaction) -> str:
        fight, names = tx.fight, tx.names(self.targets)
        changed = self.model_dump(include={"hidden", "alias", "arrives", "absent"}, exclude_none=True)
        if self.grouped is not None:
            changed["group"] = tx.new_id() if self.grouped else None
        if self.grouped:
            changed["initiative"] = fight.participants[min(self.targets, key=fight.order.slot_ids.index)].initiative
        awaited = [who for who in self.targets if not fight.has_arrived(who)]
        known = {who for who in self.targets if shows_own_name(fight, who)}
        self._must_not_leave_mid_turn(tx)
        for who in self.targets:
            if self.alias not in (None, fight.participants[who].alias):
                tx.update_participant(who, alias_number=0)
            tx.update_participant(who, **changed)
            if self.side:
                fight.profiles[who] = copy_with(fight.profiles[who], side=self.side)
        tx.log_several(self.targets, self._words)
        joined = iter(sorted(set(self.targets)))  # so that a group's members stand as they are numbered
        tx.set_order(next(joined) if self.grouped and who in self.targets else who for who in fight.order.slot_ids)
        for who in awaited:
            wait_if_passed(tx, who)
        self._renumber(tx, known)
        return f"{names}: {self._words}"

    def _renumber(self, tx: FightTransaction, known: set[int]) -> None:
        """`known` are the targets whom the players knew by their own names before this command."""
        fight = tx.fight
        for who in known if fight.begun and not tx.rulesets.format_1_rulings else ():
            if not shows_own_name(fight, who):
                tx.update_participant(who, was_seen=True)
        if renamed := number_as_seen(tx, newly_seen=set(self.targets) - known):
            said = [f"{old} is now {tx.name(who)}" for who, old in renamed.items()]
            more = [f"and {len(said) - _MAX_NAMED} more"] if len(said) > _MAX_NAMED else []
            tx.log(None, f"Numbered as the players meet them: {', '.join([*said[:_MAX_NAMED], *more])}")

    def _must_not_leave_mid_turn(self, tx: FightTransaction) -> None:
        turn = tx.fight.turn
        for who in (turn.active_slot, *turn.goes_next, *turn.delayed) if (self.arrives or 0) > turn.round else ():
            if who is not None and who in self.targets:
                raise Refusal(f"{tx.name(who)} is taking a turn, and so has arrived.", "arrives")

    @property
    def _words(self) -> str:
        said = [
            (self.side, f"now on the {self.side} side"),
            (self.hidden, "hidden" if self.hidden else "in plain sight"),
            (self.alias, f"known as {self.alias}" if self.alias else "no alias"),
            (self.arrives, f"arrives in round {self.arrives}" if self.arrives else "here now"),
            (self.grouped, "in a group" if self.grouped else "out of the group"),
            (self.absent, "absent" if self.absent else "present"),
        ]
        return ", ".join(words for value, words in said if value is not None)
