"""One encounter and its history. A change is worked out, committed, and only then swapped in and announced."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import deepcopy
from typing import TYPE_CHECKING

from gritkeeper.campaign.bestiary.statblocks import filed
from gritkeeper.campaign.corruption import validating
from gritkeeper.campaign.history import CampaignChanged, How
from gritkeeper.campaign.log.entries import Entry, Following, Handed, Log
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.campaign.tolerant_load import load_fight_tolerantly, without
from gritkeeper.campaign.write_back import carry_over, party_reads, undo_redo
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.statblock_sync import sync_with_statblocks
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import Change, Json, Record, as_they_were, changes, restored
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.rows import Handing, Rewinding, Writer

if TYPE_CHECKING:
    from gritkeeper.campaign.campaign import Campaign
    from gritkeeper.campaign.corrections.replay import Replay
    from gritkeeper.storage.campaign_file import CampaignFile

Labels = tuple[str | None, str | None]


class Encounter(Scene):
    """`stored` is what the file holds. Until it begins, `fight` is that with the present statblocks laid over it."""

    stored: Fight
    aside: frozenset[int]  # combatants whose records are damaged
    undo_label: str | None
    redo_label: str | None
    volley: Json | None  # the attacks that the window still has to make, in its own terms

    def __init__(self, campaign: "Campaign", file: "CampaignFile", id_: int, rules_revision: int | None = None) -> None:
        """It plays under the campaign's rules, unless another revision is given."""
        super().__init__(campaign)
        self._file, self._revision = file, rules_revision
        self._own_rulesets = None if rules_revision is None else campaign.history.revision(rules_revision)[1]
        self._load(id_)

    @property
    def rulesets(self) -> RulesetRegistry:
        return self.campaign.rulesets if self._own_rulesets is None else self._own_rulesets

    @property
    def log(self) -> Log:
        return Log(self._file, self.campaign.flaws, self.id, self.done)

    def unsettled(self) -> set[int]:
        """Return the keys of those whom this fight has handed back to the party, where no undo could take that back."""
        return self._file.statblock_changes.unsettled(self.id, self.done)

    def writers_since(self) -> dict[int, Writer]:
        """Return, by key, who has written each party member's hurts since this fight last read them."""
        return self._file.statblock_changes.writers_since(self.id, self.done)

    def is_overtaken(self) -> bool:
        """Return whether another fight has been played since this one handed somebody back to the party."""
        return self._file.statblock_changes.is_overtaken(self.id)

    def left_behind(self) -> dict[int, str]:
        """Return the original names, by key, of the statblocks that an undone End made and could not take back."""
        return self._file.statblock_changes.first_names(
            self.unsettled() - {each.key for each in self.fight.origins.values()}
        )

    def last_written(self) -> set[int]:
        """Return the keys of the statblocks that this fight has written, and nothing has written or read since."""
        return self._file.statblock_changes.last_written_by(self.id)

    def last_lines(self) -> Sequence[LogLine]:
        return [line for _, lines in self.log.page(self.done, 1) for line in lines]

    def turn_to(self, id_: int) -> None:
        self._load(id_, remember=not self._file.connection.is_read_only)
        self._announce(Update("opened"))

    def save_volley(self, volley: Json | None) -> None:
        """Keep the value across restarts. It is no undo step, and nothing is written if it is unchanged."""
        if volley != self.volley:
            self._file.set_volley(self.id, volley)
            self.volley = deepcopy(volley)

    def follow(self, amended: CampaignChanged) -> None:
        before, self.fight = self.fight, self.followed(self.stored)
        self._may_be_behind = True
        if amended.revised or self.fight != before:
            self._announce(Update("revised"))

    def execute(self, command: Command, stored: Mapping[int, Statblock] = {}) -> Update:
        """`stored` are statblocks, by key, that go into the campaign in the same step."""
        tx, label = self._play(command)
        returning, staying = carry_over.party_write_backs(self, tx.fight, command)
        stored = {**returning, **stored}
        before = self.campaign.statblocks.read(stored)
        # Even one that is unchanged: after a correction it may not be.
        handed = [Handed(key, before.get(key), after) for key, after in stored.items()]
        has_followed = self.fight is not self.stored and self.fight != self.stored
        following = [Following(self.stored.order.last_id, self._statblocks_of(self.stored))] if has_followed else []
        changed, revision = changes(self.stored, tx.fight), self._revision or self.campaign.history.rules_revision
        entry = Entry(label, revision, command, tx.lines, changed, tx.turn_change, following, handed)
        noted = party_reads.noted(self, tx.fight, self._may_be_behind)
        handing = self._handing(handed, party_reads.taken_in(self.fight, tx.fight, command), tx.fight, noted)
        with self._dropping_redo():
            self._file.append(self.id, self.done, [entry.as_row()], _new(changed), handing)
        self.wear.add(self.done + 1, tx.lines)
        self._stand_at(tx.fight, self.done + 1, (label, None), "done", label, _written(handing))
        self._may_be_behind = False
        if staying:
            self.campaign.notify(
                f"{' and '.join(staying)} had changed in the party, and the hurts from here stay behind."
            )
        return self._announce(Update("done", label, self.done, tx.lines, _touched(changed)))

    def correct(self, replay: "Replay") -> Update:
        if replay.start is not self.stored:
            raise Refusal("The fight has moved on since that was worked out.")
        changed = changes(self.stored, replay.fight)
        summary = Entry(replay.label, self.campaign.history.rules_revision, None, (), changed, handed=replay.handed)
        rows = [entry.as_row() for entry in (*replay.entries, summary)]
        read = self.last_written() & party_reads.party_keys(replay.fight)
        handing = self._handing(replay.handed, read, replay.fight, unread=party_reads.lost_in(self, replay))
        with self._dropping_redo():
            self._file.append(self.id, self.done, rows, _new(changed), handing, superseding=replay.first)
        self.wear.drop(replay.first)
        for number, entry in enumerate(replay.entries, self.done + 1):
            self.wear.add(number, entry.lines)
        self._stand_at(
            replay.fight, self.done + len(rows), (replay.label, None), "done", replay.label, _written(handing)
        )
        return self._announce(Update("done", replay.label, self.done, (), frozenset(self.fight.profiles), True))

    def undo(self) -> Update:
        return self._wind(back=True)

    def redo(self) -> Update:
        return self._wind(back=False)

    def _wind(self, back: bool) -> Update:
        """Puts stored records back. No rule runs again, and no die is rolled again."""
        row = (self._file.entries.numbered if back else self._file.entries.undone)(self.id, self.done)
        if row is None:
            raise Refusal(f"Nothing to {'undo' if back else 'redo'}.")
        with validating(self.campaign.path):
            entry = Entry.of_row(row)
            records = [change.old if back else change.new for change in entry.changes]
            fight = self.restored(self.stored, records)
        rewound = Rewinding()
        if entry.handed:
            its_changes = self._file.statblock_changes.of_step(self.id, row.number)
            rewound = undo_redo.of_entry(self.campaign, its_changes, entry.handed, back)
        done, is_correction = row.follows if back else row.number, entry.command is None
        labels = self._labels(self.id, done)
        wear = Log(self._file, self.campaign.flaws, self.id, done).wear() if is_correction else self.wear
        self._file.wind_to(self.id, done, records, rewound)
        self.wear = wear
        self.wear.drop(row.number) if back else self.wear.add(row.number, entry.lines)
        how: How = "undone" if back else "redone"
        self._stand_at(fight, done, labels, how, entry.label, [*_written(rewound), *rewound.dropped])
        touched = frozenset(self.fight.profiles) if fight.prepared or is_correction else _touched(entry.changes)
        return self._announce(Update(how, entry.label, row.number, entry.lines, touched, is_correction, rewound.note))

    def _dropping_redo(self) -> AbstractContextManager[None]:
        steps = self._file.entries.steps_undone(self.id, self.done) if self.redo_label else 0
        return self.campaign.redo_guard.dropping(steps)

    def _handing(
        self,
        handed: Sequence[Handed],
        read: Collection[int],
        fight: Fight,
        noted: Collection[int] = (),
        unread: Collection[int] = (),
    ) -> Handing | None:
        """`fight` is as the step leaves it."""
        if not (handed or read or noted or unread):
            return None
        put = [filed(key, after, self.campaign.rulesets) for key, before, after in handed if after != before]
        self.campaign.statblocks.must_have_room(put)
        keys = [each.key for each in handed]
        staying = set() if fight.turn.ended else party_reads.party_keys(fight).intersection(keys)
        # A prepared fight follows the party, and reads it for good only when it begins.
        noted = () if fight.prepared else {*noted, *staying, *(() if self.fight.prepared else read)}
        return Handing(keys, put, {*read, *staying}, staying, noted, unread)

    def _stand_at(self, fight: Fight, done: int, labels: Labels, how: How, step: str, written: Sequence[int]) -> None:
        """`written` are the keys of the statblocks that the step has changed."""
        self.stored, self.done, self._may_be_behind = fight, done, True
        self.undo_label, self.redo_label = labels
        if written:
            self.campaign.take_note(how, step, written, self)
        self.fight = self.followed(fight)

    def _announce(self, update: Update) -> Update:
        self.campaign.on_encounter_changed(self, update)
        return super()._announce(update)

    def restored(self, fight: Fight, records: Iterable[Record]) -> Fight:
        """A copy with these records put in, but for those of combatants who are set aside."""
        sound = (record for record in records if record.who not in self.aside)
        return without(restored(fight, sound, self.rulesets), self.aside)

    def as_it_stood(self, after: int) -> Fight:
        """After the entry of that number."""
        with validating(self.campaign.path):
            return self.restored(self.stored, as_they_were(self.log.changes_backwards(after)))

    def before_it_began(self) -> Fight:
        fight = self.stored
        with validating(self.campaign.path):
            for changed in self.log.changes_backwards():
                if fight.prepared:
                    break
                fight = self.restored(fight, [change.old for change in changed])
        return fight

    def as_it_entered(self, who: int) -> Profile:
        """When the fight began, or when it joined, or when it was last saved to its statblock or taken from it."""
        fight, since = self.fight, party_reads.last_exchanges(self).get(who, 0)
        with validating(self.campaign.path):
            for changed in self.log.changes_backwards(since):
                earlier = self.restored(fight, [change.old for change in changed])
                if earlier.prepared or who not in earlier.profiles:
                    break
                fight = earlier
        return fight.profiles[who]

    def followed(self, fight: Fight) -> Fight:
        if not fight.prepared or not (fight.origins or fight.info.with_party):
            return fight
        return sync_with_statblocks(fight, self.rulesets, self._statblocks_of(fight))

    def _statblocks_of(self, fight: Fight) -> dict[int, Statblock]:
        return self.campaign.statblocks.read({origin.key for origin in fight.origins.values()}, fight.info.with_party)

    def _load(self, id_: int, remember: bool = False) -> None:
        row, flaws = self._file.encounter(id_), self.campaign.flaws
        done = row.done
        with validating(self.campaign.path):
            stored, aside = load_fight_tolerantly(self._file.records(id_), self.rulesets, flaws)
        fight, wear, labels = self.followed(stored), Log(self._file, flaws, id_, done).wear(), self._labels(id_, done)
        if remember:
            self._file.set_open_encounter(id_)
        self.id, self.stored, self.aside, self.fight, self.done, self.wear = id_, stored, aside, fight, done, wear
        self.undo_label, self.redo_label = labels
        self._may_be_behind = True  # the party may have been written since this fight's last step
        self.volley = row.volley if isinstance(row.volley, dict) else None

    def _labels(self, id_: int, done: int) -> Labels:
        last, following = self._file.entries.numbered(id_, done), self._file.entries.undone(id_, done)
        return last.label if last else None, following.label if following else None


def _written(step: Handing | Rewinding | None) -> list[int]:
    return [each.card.key for each in step.put] if step else []


def _new(changed: list[Change]) -> list[Record]:
    return [change.new for change in changed]


def _touched(changed: list[Change]) -> frozenset[int]:
    return frozenset(change.who for change in changed if change.who)
