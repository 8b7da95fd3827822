"""Corrects the write-backs of party members who left in mid-fight, when a correction changes their state."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from gritkeeper.campaign.bestiary.statblocks import Statblocks
from gritkeeper.campaign.log.entries import LogEntry, WriteBack
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.roster import AddCombatants, RemoveCombatants
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.reloading import statblock_under
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import state_from_target
from gritkeeper.domain.values import copy_with


class PendingWriteBacks:
    def __init__(self, rulesets: RulesetRegistry) -> None:
        self._rulesets = rulesets  # the encounter's, under which its log is read
        # In each, `before` is what the party was given, and `after` is what it should have been given.
        self._fixes: dict[int, WriteBack] = {}

    @property
    def are_unchanged(self) -> bool:
        return all(fix.before == fix.after for fix in self._fixes.values())

    def with_corrected_state(self, command: Command) -> Command:
        """If the command brings back a member who left, return it with that member's corrected state."""
        if isinstance(command, AddCombatants) and command.origin:
            fix = self._fixes.get(command.origin.key)
            if fix and fix.before and fix.before.state == command.origin.state:
                return copy_with(command, origin=copy_with(command.origin, state=fix.after.state))
        return command

    def replay(self, old: LogEntry, fight: Fight | None, rulesets: RulesetRegistry) -> Sequence[WriteBack]:
        """Return what the entry writes back now. `fight` is the fight just before it, or None if it is left out."""
        if not isinstance(old.command, RemoveCombatants):
            return old.write_backs
        write_backs = []
        for key, before, written in old.write_backs:
            fix = self._fixes.get(key)
            if fix and fix.before == before:
                before = fix.after
            corrected = before or written
            for who in old.command.targets:
                if fight and who in fight.origins and fight.origins[who].key == key:
                    ruleset = rulesets[written.profile.ruleset]
                    if corrected != written or state_from_target(ruleset, fight.target(who)) != written.state:
                        leaving = carry_over.target_on_leaving(fight, rulesets, who)
                        as_then = statblock_under(corrected, rulesets).after_fight(ruleset, leaving)
                        corrected = statblock_under(as_then, self._rulesets)
                    write_backs.append(WriteBack(key, before, corrected))
            self._fixes[key] = WriteBack(key, written, corrected)
        return write_backs

    def fixes(self, statblocks: Statblocks, last_written: Container[int]) -> Iterator[tuple[WriteBack, bool]]:
        """Yield each fix, and whether it can be applied. It can if the party still has what it was given."""
        fixes = [fix for fix in self._fixes.values() if fix.before != fix.after]
        current = statblocks.read([fix.key for fix in fixes])
        for key, before, after in fixes:
            if before and key in current:  # the details are not the fight's, and may have been edited since
                before, after = (replace(each, character=current[key].character) for each in (before, after))
            yield WriteBack(key, before, after), key in last_written and current.get(key) == before
