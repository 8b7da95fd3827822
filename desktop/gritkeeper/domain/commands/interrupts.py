"""Commands for acting out of turn: readying an action, interrupting with it, and going on with the turn."""

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight import turns
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.values import Label, Refusal


class Ready(Command, stored_as="Ready"):
    """Hold an action until something happens, or until the combatant's next turn starts."""

    who: int
    trigger: Label | None = ""  # what it waits for, in the GM's words; None gives the action up

    def apply(self, tx: FightTransaction) -> str:
        name = tx.name_of(self.who)
        if self.trigger is not None and tx.fight.participants[self.who].withdrawn:
            raise Refusal(f"{name} is out of the fight.", "who")
        tx.update_participant(self.who, readied=self.trigger)
        if self.trigger is None:
            tx.log(self.who, "gives up its readied action")
            return f"{name} gives up its readied action"
        tx.log(self.who, join_nonempty(": ", "readies an action", self.trigger))
        return f"{name} readies an action"


class Interrupt(Command, stored_as="Interrupt"):
    """Let a combatant act in the middle of the present turn. Nothing resets or ticks, and its own turn is unchanged."""

    who: int

    def apply(self, tx: FightTransaction) -> str:
        fight, name = tx.fight, tx.name_of(self.who)
        if fight.active is None:
            raise Refusal("The fight has not begun.")
        if self.who == fight.active or self.who in fight.turn.interrupting:
            raise Refusal(f"{name} is acting already.")
        if turns.cannot_act(tx, self.who):
            raise Refusal(f"{name} cannot act.")
        was_readied = fight.participants[self.who].readied is not None
        tx.update_participant(self.who, readied=None)
        tx.update_turn(interrupting=(*fight.turn.interrupting, self.who))
        tx.log(self.who, "interrupts with its readied action" if was_readied else "interrupts", event="turn")
        return f"{name} interrupts"


class Resume(Command, stored_as="Resume"):
    """End the latest interruption."""

    def apply(self, tx: FightTransaction) -> str:
        if not tx.fight.turn.interrupting:
            raise Refusal("Nobody is interrupting.")
        tx.update_turn(interrupting=tx.fight.turn.interrupting[:-1])
        tx.log(tx.fight.active, "goes on with its turn", event="turn")
        return "go on with the turn"
