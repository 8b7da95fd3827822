"""The campaign's rules, and their own history. A change applies from then on, and leaves every log as it was."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from gritkeeper.campaign.defaults import completed
from gritkeeper.campaign.validating import validating
from gritkeeper.domain.hit import MOST_TYPES
from gritkeeper.domain.rules import Games, Rules
from gritkeeper.domain.values import Refusal
from gritkeeper.rulesets import RULESETS

if TYPE_CHECKING:
    from gritkeeper.storage.campaign_file import CampaignFile
    from gritkeeper.storage.tables import RulesRevision


class Rulebook:
    revision: int
    rules: Rules
    games: Games
    undo_label: str | None

    def __init__(self, file: "CampaignFile", revision: int, announce: Callable[[], object]) -> None:
        self._file, self._announce = file, announce
        stored = file.revision(revision)
        self._adopt(stored, self._read(stored))

    @property
    def redo_label(self) -> str | None:
        following = self._file.revision_after(self.revision)
        return following.label if following else None

    def revise(self, label: str, **changed: object) -> None:
        rules = Rules.model_validate({**dict(self.rules), **changed})
        if rules != self.rules:
            revision = self._file.revise_rules(self.revision, label, rules.model_dump(mode="json"))
            self._adopt(self._file.revision(revision), rules)
            self._announce()

    def add_types(self, what: str, words: Iterable[str]) -> None:
        types = tuple(dict.fromkeys((*self.rules.damage_types, *words)))
        if len(types) > MOST_TYPES:
            raise Refusal(f"A campaign has {MOST_TYPES} damage types at most.")
        self.revise(f"add {what}", damage_types=types)

    def undo(self) -> None:
        if self._parent is None:
            raise Refusal("Nothing to undo.")
        self._turn_to(self._file.revision(self._parent))

    def redo(self) -> None:
        if (following := self._file.revision_after(self.revision)) is None:
            raise Refusal("Nothing to redo.")
        self._turn_to(following)

    def _turn_to(self, stored: "RulesRevision") -> None:
        rules = self._read(stored)
        self._file.set_revision(stored.id)
        self._adopt(stored, rules)
        self._announce()

    def _read(self, stored: "RulesRevision") -> Rules:
        with validating(self._file.connection.path):
            return completed(stored.data)

    def _adopt(self, stored: "RulesRevision", rules: Rules) -> None:
        self.revision, self._parent, self.undo_label = stored.id, stored.parent, stored.label or None
        self.rules, self.games = rules, Games(rules, RULESETS)
