"""What a replay owes the party: one who left the fight took their hurts home, and those may now be others."""

from collections.abc import Container, Iterator, Sequence

from gritkeeper.campaign.bestiary.statblocks import Statblocks
from gritkeeper.campaign.log.entries import Entry, Handed
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.roster import AddCombatants, RemoveCombatants
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import state_of
from gritkeeper.domain.values import copy_with


class PendingWriteBacks:
    def __init__(self) -> None:
        self._owed: dict[int, Handed] = {}  # from what the party was given, to what it should have been

    def rejoining(self, command: Command) -> Command:
        """One who comes back brings the corrected hurts."""
        if isinstance(command, AddCombatants) and (origin := command.origin) and (owed := self._owed.get(origin.key)):
            is_as_left = owed.before and owed.before.state == origin.state
            return copy_with(command, origin=copy_with(origin, state=owed.after.state)) if is_as_left else command
        return command

    def handed(self, old: Entry, fight: Fight | None, rulesets: RulesetRegistry) -> Sequence[Handed]:
        """What that entry hands over now. `fight` is as it stands just before it, or None if it is left out."""
        if not isinstance(old.command, RemoveCombatants):
            return old.handed
        handed = []
        for key, before, after in old.handed:
            if (owed := self._owed.get(key)) and owed.before == before:
                before = owed.after
            now = before or after
            for who in (who for who in old.command.targets if fight and who in fight.origins):
                assert fight is not None
                if fight.origins[who].key == key:
                    ruleset = rulesets[after.profile.ruleset]
                    if now != after or state_of(ruleset, fight.target(who)) != after.state:
                        leaving = carry_over.on_leaving(fight, rulesets, who)
                        now = now.back_from(ruleset, leaving)
                    handed.append(Handed(key, before, now))
            self._owed[key] = Handed(key, after, now)
        return handed

    def settled(self, statblocks: Statblocks, last_written: Container[int]) -> Iterator[tuple[Handed, bool]]:
        """Each, and whether the party still has what it was given."""
        owed = [each for each in self._owed.values() if each.before != each.after]
        present = statblocks.read([each.key for each in owed])
        return ((each, each.key in last_written and present.get(each.key) == each.before) for each in owed)
