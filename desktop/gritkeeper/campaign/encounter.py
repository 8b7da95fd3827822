"""One encounter and its history. A change is worked out, committed, and only then swapped in and announced."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from gritkeeper.campaign import carrying
from gritkeeper.campaign.history import Amended, How
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.campaign.validating import validating
from gritkeeper.campaign.wear import WearHistory, wear_in
from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.fight import Fight, Heading
from gritkeeper.domain.following import followed
from gritkeeper.domain.play import Play
from gritkeeper.domain.receipt import Line
from gritkeeper.domain.records import Change, Json, changes, restored
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets import RULESETS
from gritkeeper.storage.filing import Amending

if TYPE_CHECKING:
    from gritkeeper.campaign.campaign import Campaign
    from gritkeeper.storage.campaign_file import CampaignFile

_PAGE = 200


class Encounter(Scene):
    """Until it begins, `fight` is what the file holds with the present statblocks laid over it."""

    undo_label: str | None
    redo_label: str | None

    def __init__(self, campaign: "Campaign", file: "CampaignFile", id_: int) -> None:
        super().__init__(campaign)
        self._file = file
        self._load(id_)

    def turn_to(self, id_: int) -> None:
        self._load(id_, remember=True)
        self._announce(Update("opened"))

    def follow(self, amended: Amended) -> None:
        before, self.fight = self.fight, self._followed(self._stored)
        if amended.revised or self.fight != before:
            self._announce(Update("revised"))

    def execute(self, command: Command, stored: Mapping[int, Statblock] = {}) -> Update:
        """`stored` are statblocks, by key, that go into the campaign in the same step."""
        if self.fight.turn.ended and not command.after_the_end:
            raise Refusal("This fight is over. Undo reopens it.")
        play, statblocks = Play(self.fight, self.games), self.campaign.statblocks
        label = command.play(play)
        stored = {**carrying.home(self, play.fight), **stored}
        before = statblocks.read(stored)
        stored = {key: after for key, after in stored.items() if after != before.get(key)}
        changed, number = changes(self._stored, play.fight), self.done + 1
        entry = {
            "label": label,
            "wears": bool(wear_in(number, play.lines)),
            "rules_revision": self.campaign.history.rules_revision,
            "command": {type(command).__name__: command.model_dump(mode="json")},
            "lines": [line.model_dump(mode="json", exclude_defaults=True) for line in play.lines],
            "handed": [
                (key, before[key].as_json() if key in before else None, after.as_json())
                for key, after in stored.items()
            ],
        }
        also = self._amending(stored)
        self._file.append(self.id, number, entry, changed, also)
        self.wear.add(number, play.lines)
        self._stand_at(play.fight, number, (label, None), also)
        return self._announce(Update("done", label, number, play.lines, _touched(changed)))

    def undo(self) -> Update:
        return self._wind(self.done, "undone")

    def redo(self) -> Update:
        return self._wind(self.done + 1, "redone")

    def _wind(self, number: int, how: How) -> Update:
        """Puts stored records back. No rule runs again, and no die is rolled again."""
        back = how == "undone"
        entry = self._file.entry(self.id, number)
        if entry is None:
            raise Refusal(f"Nothing to {'undo' if back else 'redo'}.")
        changed = [Change(*change) for change in entry.changes]
        records = [change.old if back else change.new for change in changed]
        with validating(self.campaign.path):
            fight, lines = restored(self._stored, records, RULESETS), _lines(entry.lines)
            stored = carrying.wound(self.campaign.statblocks, entry.handed, back)
        done = number - back
        labels = self._labels(self.id, done)
        also = self._amending(stored, "taking back " * back)
        self._file.wind_to(self.id, done, records, also)
        if back:
            self.wear.drop(number)
        else:
            self.wear.add(number, lines)
        self._stand_at(fight, done, labels, also)
        touched = frozenset(self.fight.profiles) if fight.prepared else _touched(changed)
        return self._announce(Update(how, entry.label, number, lines, touched))

    def _amending(self, stored: Mapping[int, Statblock | None], how: str = "") -> tuple[int, Amending] | None:
        """In the campaign's history it is named for what undoing it there does, which leaves the fight as it is."""
        if not stored:
            return None
        what = "the party's hurts" if all(each and each.in_party for each in stored.values()) else "what was saved"
        label = f"{how}{what} from {self.fight.heading.name}"
        return self.campaign.history.done, self.campaign.statblocks.amending(label, stored)

    def _stand_at(
        self, fight: Fight, done: int, labels: tuple[str | None, str | None], also: tuple[int, Amending] | None
    ) -> None:
        self._stored, self.done = fight, done
        self.undo_label, self.redo_label = labels
        if also:
            self.campaign.take_note(also[1], self)
        self.fight = self._followed(fight)

    def log(self, entries: range) -> list[tuple[int, list[Line]]]:
        with validating(self.campaign.path):
            return [(number, _lines(lines)) for number, lines in self._file.lines(self.id, entries)]

    def whole_log(self) -> Iterator[Line]:
        for first in range(1, self.done + 1, _PAGE):
            yield from (
                line for _, lines in self.log(range(first, min(first + _PAGE, self.done + 1))) for line in lines
            )

    def changes_backwards(self) -> Iterator[list[Change]]:
        for last in range(self.done, 0, -_PAGE):
            yield from reversed(self._file.changes(self.id, range(max(1, last - _PAGE + 1), last + 1)))

    def before_it_began(self) -> Fight:
        fight = self._stored
        for changed in self.changes_backwards():
            if fight.prepared:
                break
            with validating(self.campaign.path):
                fight = restored(fight, [change.old for change in changed], RULESETS)
        return fight

    def _followed(self, fight: Fight) -> Fight:
        if not fight.prepared or not (fight.origins or fight.heading.with_party):
            return fight
        keys = {origin.key for origin in fight.origins.values()}
        return followed(fight, self.games, self.campaign.statblocks.read(keys, fight.heading.with_party))

    def _load(self, id_: int, remember: bool = False) -> None:
        done, wear = self._file.done(id_), WearHistory()
        with validating(self.campaign.path):
            stored = restored(Fight(Heading(name="")), self._file.records(id_), RULESETS)
            for ruleset in {profile.ruleset for profile in stored.profiles.values()} | {self.rules.ruleset}:
                _ = self.games[ruleset]  # reads its house rules
            for number, lines in self._file.lines(id_, range(1, done + 1), only_wear=True):
                wear.add(number, _lines(lines))
            fight = self._followed(stored)
        labels = self._labels(id_, done)
        if remember:
            self._file.set_open_encounter(id_)
        self.id, self._stored, self.fight, self.done, self.wear = id_, stored, fight, done, wear
        self.undo_label, self.redo_label = labels

    def _labels(self, id_: int, done: int) -> tuple[str | None, str | None]:
        last, following = self._file.entry(id_, done), self._file.entry(id_, done + 1)
        return last.label if last else None, following.label if following else None


def _lines(stored: list[Json]) -> list[Line]:
    return [Line.model_validate(line) for line in stored]


def _touched(changed: list[Change]) -> frozenset[int]:
    return frozenset(change.who for change in changed if change.who)
