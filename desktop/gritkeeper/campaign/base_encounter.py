"""The reading half of an encounter: its log, its past states, and what it has exchanged with the party."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence

from gritkeeper.campaign.corruption import raise_if_damaged
from gritkeeper.campaign.log.entries import Log
from gritkeeper.campaign.log.original_profiles import OriginalProfiles
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.campaign.tolerant_load import remove_damaged
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.statblock_sync import sync_with_statblocks
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import FightRecord, RecordChange, with_records
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Statblock
from gritkeeper.storage.values import Writer


class BaseEncounter(Scene):
    """Gives `write_back` and `corrections` what they need. `Encounter` builds on those, and makes the changes."""

    stored: Fight  # what the file holds. Until the fight begins, `fight` is this with the current statblocks applied.
    damaged_combatants: frozenset[int]  # they are left out of `stored` and `fight`
    _originals: tuple[Fight, OriginalProfiles] | None = None  # with the `stored` that they were found for

    @abstractmethod
    def execute(self, command: Command, to_store: Mapping[int, Statblock] = {}) -> Update:
        """Apply and save the command. `to_store` has statblocks, by key, that go into the campaign in the same step."""

    @property
    def log(self) -> Log:
        return Log(self.campaign.file, self.campaign.damaged_records, self.rulesets, self.id, self.done)

    def last_lines(self) -> Sequence[LogLine]:
        return [line for _, lines in self.log.page(self.done, 1) for line in lines]

    def with_records(self, fight: Fight, records: Iterable[FightRecord]) -> Fight:
        """Return a copy of the fight with these records put in, except those of damaged combatants."""
        undamaged = (record for record in records if record.who not in self.damaged_combatants)
        return remove_damaged(with_records(fight, undamaged, self.rulesets), self.damaged_combatants)

    def reverted(self, fight: Fight, changes: Iterable[RecordChange]) -> Fight:
        """Return a copy of the fight as it was before these changes."""
        return self.with_records(fight, [change.old_record for change in changes])

    def fight_after(self, entry_number: int, pause: Callable[[], None] = lambda: None) -> Fight:
        """`pause` is called after each later entry has been read."""
        with raise_if_damaged(self.campaign.path):
            return self.with_records(self.stored, self.log.records_before(entry_number + 1, pause))

    def fight_before_start(self) -> Fight:
        with raise_if_damaged(self.campaign.path):
            return self.stored if self.stored.is_prepared else self.fight_after(self.log.start_number() - 1)

    def original_profile(self, who: int) -> Profile:
        """Return the profile as of the latest of: the fight's start, the combatant's joining, and its last exchange."""
        with raise_if_damaged(self.campaign.path):
            records = [] if self.fight.is_prepared else self._original_profiles().records_of(who)
            return self.with_records(self.fight, records).profiles[who]

    def last_exchange(self, who: int) -> int:
        """Return the number of the last entry that saved the combatant to its statblock or reloaded it, or 0."""
        return self._original_profiles().last_exchanges.get(who, 0)

    def _original_profiles(self) -> OriginalProfiles:
        """The log is read once for each state of the fight, however many combatants are asked about."""
        if not self._originals or self._originals[0] is not self.stored:
            with raise_if_damaged(self.campaign.path):
                self._originals = self.stored, OriginalProfiles(self.log)
        return self._originals[1]

    def synced(self, fight: Fight) -> Fight:
        """Return a prepared fight with the campaign's current statblocks applied. Return any other fight unchanged."""
        if not fight.is_prepared or not (fight.origins or fight.info.with_party):
            return fight
        return sync_with_statblocks(fight, self.rulesets, self._linked_statblocks(fight))

    def _linked_statblocks(self, fight: Fight) -> dict[int, Statblock]:
        return self.campaign.statblocks.read({origin.key for origin in fight.origins.values()}, fight.info.with_party)

    def outstanding_write_backs(self) -> set[int]:
        """Return the keys that this fight has written back, and has neither restored nor read again since."""
        return self.campaign.file.statblock_changes.outstanding_write_backs(self.id, self.done)

    def writers_since_read(self) -> dict[int, Writer]:
        """Return, by key, who has written each party member's state since this fight last read it."""
        return self.campaign.file.statblock_changes.writers_since_read(self.id, self.done)

    def last_written_keys(self) -> set[int]:
        """Return the keys of the statblocks that this fight has written, and nothing has written or read since."""
        return self.campaign.file.statblock_changes.last_written_by(self.id)
