"""The part of an open campaign that its scenes need. `Campaign` adds the encounters and the party to it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gritkeeper.campaign.bestiary.statblocks import Statblocks
from gritkeeper.campaign.bestiary.write_back_undo import plan_for_edit
from gritkeeper.campaign.corruption import DamagedRecords
from gritkeeper.campaign.events import Event
from gritkeeper.campaign.history import History
from gritkeeper.campaign.long_work import LongWork
from gritkeeper.campaign.redo_guard import RedoGuard
from gritkeeper.campaign.roll_request import RollRequest
from gritkeeper.campaign.rulebook import Rulebook
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.registry import RulesetRegistry

if TYPE_CHECKING:  # so that importing this module does not load SQLModel
    from gritkeeper.storage.campaign_file import CampaignFile
    from gritkeeper.storage.tables import CampaignMetaRow


class BaseCampaign:
    def __init__(self, file: "CampaignFile", meta: "CampaignMetaRow") -> None:
        self.file, self.connection, self.path = file, file.connection, file.connection.path
        self.id, self.name, self.is_demo = str(meta.campaign_id), meta.name, meta.demo
        self.damaged_records = DamagedRecords()
        self.notified = Event[[str]]()
        self.rolls_requested = Event[[Sequence[RollRequest]]]()  # with none, when the prompt closes
        self.closed = Event[[]]()
        self.long_work = LongWork()
        self.redo_guard = RedoGuard(self.notify, self.long_work)
        self.history: History = History(
            file,
            meta,
            self.damaged_records,
            self.redo_guard,
            self.long_work,
            self.notify,
            lambda changes, undo: plan_for_edit(self.statblocks, changes, undo),
        )
        self.rulebook = Rulebook(self.history)
        self.statblocks: Statblocks = Statblocks(file, self.history, self.damaged_records)

    @property
    def rules(self) -> CampaignRules:
        return self.history.rules

    @property
    def rulesets(self) -> RulesetRegistry:
        return self.history.rulesets

    @property
    def version(self) -> tuple[int, int]:
        """While this stays the same, so does all that is read from the campaign."""
        return self.connection.commit_count, self.history.done

    def notify(self, text: str) -> None:
        """Tell the GM of a consequence that they did not ask for."""
        self.notified.emit(text)

    def close(self) -> None:
        self.connection.close()
        self.closed.emit()
