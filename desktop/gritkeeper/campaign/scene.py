"""A scene is a set of combatants that commands can be applied to: an encounter, or the party between fights."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.events import Event
from gritkeeper.campaign.history import StepKind
from gritkeeper.campaign.log.erosion import ErosionHistory
from gritkeeper.dice.rolling import roll_with_faces
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.records import RecordChange
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal

FIGHT_OVER_MESSAGE = "This fight is over. Undo reopens it, and the party rests on the Party screen."


@dataclass(frozen=True)
class Update:
    """Tells a scene's listeners what has just happened to it."""

    how: StepKind | Literal["opened", "revised"]  # "revised" is no step, but anything in the scene may have changed
    label: str = ""
    entry: int = 0  # the number of the step
    lines: Sequence[LogLine] = ()
    touched: frozenset[int] = frozenset()  # combatants whose records may have changed
    is_correction: bool = False  # earlier entries have changed
    note: str = ""  # tells the GM which statblocks an undo or a redo left alone


def combatants_in(changes: Iterable[RecordChange]) -> frozenset[int]:
    return frozenset(change.who for change in changes if change.who)


class Scene(ABC):
    place = "the fight"  # as messages call it
    id: int  # of the encounter; the party's is 0
    fight: Fight
    erosion: ErosionHistory
    done: int  # the number of the last step of its history that is not undone

    def __init__(self, campaign: BaseCampaign) -> None:
        self.campaign = campaign
        self.changed = Event[[Update]]()

    @property
    def rules(self) -> CampaignRules:
        return self.campaign.rules  # the current ones, even where a subclass has `rulesets` of another revision

    @property
    def rulesets(self) -> RulesetRegistry:
        return self.campaign.rulesets

    def rulesets_in_play(self) -> list[AnyRuleset]:
        """Return the combatants' rulesets or, if there is no combatant, the campaign's main one."""
        present = {profile.ruleset for profile in self.fight.profiles.values()} or {self.rules.ruleset}
        return [self.rulesets[id_] for id_ in self.rulesets if id_ in present]

    def damage_types(self, *extra: AnyRuleset) -> list[str]:
        of_rulesets = (type_ for ruleset in (*self.rulesets_in_play(), *extra) for type_ in ruleset.damage_types)
        return list(dict.fromkeys((*self.rules.damage_types, *of_rulesets)))

    def ruleset_of(self, who: int) -> AnyRuleset:
        return self.rulesets[self.fight.profiles[who].ruleset]

    def member(self, who: int) -> Statblock | None:
        """Return the combatant's statblock as it is now, if they came from the party."""
        origin = self.fight.origins.get(who)
        return self.campaign.statblocks.read([origin.key]).get(origin.key) if origin and origin.in_party else None

    def is_down(self, who: int) -> bool:
        return status.is_down(self.rulesets, self.fight, who)

    def is_standing(self, who: int) -> bool:
        return status.is_standing(self.rulesets, self.fight, who)

    def last_lines(self) -> Sequence[LogLine]:
        """Return the log's lines for the last step that is not undone, if there is a log."""
        return ()

    def preview(self, command: Command) -> FightTransaction:
        """Return what `execute` would do, without changing anything."""
        tx, _ = self._apply(command)
        return tx

    def _apply(self, command: Command) -> tuple[FightTransaction, str]:
        """Apply the command to a copy of the fight. Return the transaction, and the step's label."""
        if self.fight.turn.ended and not command.allowed_after_end:
            raise Refusal(FIGHT_OVER_MESSAGE)
        tx = FightTransaction(self.fight, self.rulesets, scene_name=self.place)
        tx.roller = roll_with_faces
        return tx, command.apply(tx)

    @abstractmethod
    def execute(self, command: Command) -> Update: ...

    def _announce(self, update: Update) -> Update:
        self.changed.emit(update)
        return update
