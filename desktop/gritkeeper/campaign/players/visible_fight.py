"""Hides secret turns from the players. As far as they can tell, a hidden combatant's turn has not begun."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.log.entries import LogEntry
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.interrupts import Interrupt, Resume
from gritkeeper.domain.commands.roster import RemoveCombatants
from gritkeeper.domain.commands.statblock_sync import sync_with_statblocks
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.state import Fight, TurnState, combatant_of
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.values import Refusal
from gritkeeper.domain.views.player_turns import turn_takers


def is_secret_turn(fight: Fight, rulesets: RulesetRegistry) -> bool:
    """Return whether the turn would give a hidden combatant away, since nobody in sight who shares it can act.

    An interruption changes nothing here, whether the players see the interrupter or not.
    """
    if not any(participant.hidden or participant.arrives for participant in fight.participants.values()):
        return False  # this is much quicker to find out
    takers = turn_takers(fight)
    in_sight = list(filter(fight.is_visible_to_players, takers))
    return in_sight != takers and all(status.loses_turn(rulesets, fight, who) for who in in_sight)


class VisibleFightTracker:
    """Steps through a log, and keeps `fight` as the players know it. It must start on a turn that is no secret.

    While a hidden combatant acts, `fight` stays on the turn before, and the later commands are played again on it. So a
    hit shows at once, and the round, ticks and conditions that run out wait until someone in sight has the turn.
    """

    def __init__(self, encounter: Encounter, fight: Fight) -> None:
        self._encounter = encounter
        self.fight = self._actual = fight
        self._withheld_lines: list[LogLine] = []
        self._interrupting: tuple[int, ...] = ()  # those who interrupt the secret turn

    def advance(self, entry: LogEntry) -> Sequence[LogLine]:
        """Take in the next entry, and return the lines of what the players have now seen happen."""
        rulesets = self._encounter.rulesets
        self._actual = self._encounter.with_records(self._actual, [change.new_record for change in entry.changes])
        if not is_secret_turn(self._actual, rulesets):
            lines = [*self._withheld_lines, *entry.lines]
            self.fight, self._withheld_lines, self._interrupting = self._actual, [], ()
            return lines
        for sync in entry.syncs:
            self.fight = sync_with_statblocks(self.fight, rulesets, sync.statblocks)
        if entry.turn_change:
            self._withheld_lines += entry.lines
        if entry.command is None or (entry.turn_change and not isinstance(entry.command, RemoveCombatants)):
            return ()
        if isinstance(entry.command, Interrupt | Resume):
            self._copy_interruption()
            return entry.lines
        return self._play_again(entry.command, entry.rules_revision)

    def _copy_interruption(self) -> None:
        """The command cannot be played again, since the interrupter may be the one who has the turn before."""
        tx = FightTransaction(self.fight, self._encounter.rulesets)
        interrupting = tuple(who for who in self._actual.turn.interrupting if who in tx.fight.profiles)
        if any(map(tx.fight.is_visible_to_players, set(interrupting) ^ set(self._interrupting))):
            tx.update_turn(interrupting=interrupting)
        for who in interrupting:
            tx.update_participant(who, readied=None)
        self.fight, self._interrupting = tx.fight, interrupting

    def _play_again(self, command: Command, rules_revision: int) -> Sequence[LogLine]:
        tx = FightTransaction(self.fight, self._encounter.campaign.history.rulesets_at(rules_revision))
        if isinstance(command, RemoveCombatants) and combatant_of(tx.fight.turn.active_slot or 0) in command.targets:
            tx.update_turn(active_slot=None)  # or removing it would pass the turn
        with suppress(Refusal):  # it does not fit the turn before, and so waits with the rest
            command.apply(tx)
            self.fight = tx.fight
            return tx.lines
        return ()


def visible_fight(encounter: Encounter) -> tuple[Fight, Sequence[LogLine]]:
    """Return the fight as the players know it, and the lines of what its last entry let them see.

    It is read from the log, and so is the same after an undo or a restart.
    """
    if not encounter.fight.has_begun:
        return encounter.fight, ()
    log, start, entries_back = encounter.log, encounter.stored, 0
    with encounter.campaign.damaged_records.flag_errors("An entry of a log"):
        for changes in log.changes_backwards():
            start = encounter.reverted(start, changes)
            entries_back += 1
            if not is_secret_turn(start, encounter.rulesets):
                break
        if not entries_back:
            return encounter.fight, ()
        first_number, _ = log.page(encounter.done, entries_back)[-1]
        tracker = VisibleFightTracker(encounter, start)
        lines_by_entry = [tracker.advance(entry) for entry in log.entries(first_number).values()]
        return tracker.fight, lines_by_entry[-1]
    if is_secret_turn(encounter.fight, encounter.rulesets):  # the turn before is lost, so show no turn and no round
        return replace(encounter.fight, turn=TurnState()), ()
    return encounter.fight, ()
