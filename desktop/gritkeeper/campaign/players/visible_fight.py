"""A fight as the players have witnessed it: as far as they can tell, a hidden combatant's turn has not begun."""

from collections.abc import Sequence
from contextlib import suppress

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.log.entries import Entry
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.roster import RemoveCombatants
from gritkeeper.domain.commands.statblock_sync import sync_with_statblocks
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal


def is_secret_turn(fight: Fight, rulesets: RulesetRegistry) -> bool:
    """A fallen enemy in sight is no cover for the hidden rest of its group, since its own turn would pass."""
    acting = list(filter(fight.is_acting, fight.profiles))
    seen = list(filter(fight.is_in_sight, acting))
    return seen != acting and all(status.loses_turn(rulesets, fight, who) for who in seen)


class Witness:
    """Follows a log, entry by entry, from a fight in which the turn is no secret.

    While a hidden combatant acts, `fight` stays on the turn before, and the later commands are played again on it. So a
    hit shows at once, and the round, ticks and conditions that run out wait until someone in sight has the turn.
    """

    def __init__(self, encounter: Encounter, fight: Fight) -> None:
        self._encounter = encounter
        self.fight = self._actual = fight
        self._held_back: list[LogLine] = []

    def observe(self, entry: Entry) -> Sequence[LogLine]:
        """Return the lines of what the players have now seen happen."""
        rulesets = self._encounter.rulesets
        self._actual = self._encounter.restored(self._actual, [change.new for change in entry.changes])
        if not is_secret_turn(self._actual, rulesets):
            self.fight, lines, self._held_back = self._actual, [*self._held_back, *entry.lines], []
            return lines
        for following in entry.followed:
            self.fight = sync_with_statblocks(self.fight, rulesets, following.statblocks)
        if entry.handover:
            self._held_back += entry.lines
        if entry.command is None or (entry.handover and not isinstance(entry.command, RemoveCombatants)):
            return ()
        return self._play_again(entry.command, entry.rules_revision)

    def _play_again(self, command: Command, rules_revision: int) -> Sequence[LogLine]:
        history = self._encounter.campaign.history
        is_current = rules_revision == history.rules_revision
        tx = FightTransaction(self.fight, history.rulesets if is_current else history.revision(rules_revision)[1])
        if isinstance(command, RemoveCombatants) and tx.fight.turn.active_slot in command.targets:
            tx.update_turn(active_slot=None)  # or removing it would pass the turn
        with suppress(Refusal):  # it does not fit the turn before, and so waits with the rest
            command.apply(tx)
            self.fight = tx.fight
            return tx.lines
        return ()


def witnessed(encounter: Encounter) -> tuple[Fight, Sequence[LogLine]]:
    """Return the fight as the players know it, and the lines of what its last entry let them see.

    It is read from the log, and so is the same after an undo or a restart.
    """
    log, start, count = encounter.log, encounter.stored, 0
    with encounter.campaign.flaws.noting("An entry of a log"):
        for changed in log.changes_backwards() if encounter.fight.begun else ():
            start, count = encounter.restored(start, [change.old for change in changed]), count + 1
            if not is_secret_turn(start, encounter.rulesets):
                break
        if count:
            witness, first = Witness(encounter, start), log.page(encounter.done, count)[-1][0]
            lines = [witness.observe(entry) for entry in log.entries(first).values()]
            return witness.fight, lines[-1]
    return encounter.fight, ()
