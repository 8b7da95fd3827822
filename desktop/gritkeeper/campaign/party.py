"""The party between fights. It takes the commands that a fight does, and keeps what they leave."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.log.erosion import WearHistory
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import changes
from gritkeeper.domain.fight.state import ConditionList, EncounterInfo, Fight, Order, Participant
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.statblock import Statblock, state_of, target_from_state

if TYPE_CHECKING:
    from gritkeeper.campaign.campaign import Campaign


class Party(Scene):
    """A member's id here is the key of their statblock."""

    id, place = 0, "the party"

    def __init__(self, campaign: "Campaign") -> None:
        super().__init__(campaign)
        self.wear = WearHistory()
        self._lines: Sequence[LogLine] = ()
        self._gather()
        campaign.history.caches_outdated.subscribe(lambda amended: self._gather())
        campaign.history.changed.subscribe(self._follow)

    def execute(self, command: Command) -> Update:
        tx, label = self._play(command)
        touched = sorted({change.who for change in changes(self.fight, tx.fight) if change.who})
        self._lines = tx.lines
        try:
            self.campaign.statblocks.write(label, {who: _statblock(tx, who) for who in touched})
        finally:
            self._lines = ()
        return Update("done", label, self.done, tx.lines, frozenset(touched))

    def changed_since(self, before: Fight) -> list[str]:
        """Return the names of those who have joined, left or changed since `fight` was that."""
        if before is self.fight:
            return []
        profiles = before.profiles | self.fight.profiles
        return [profiles[who].name for who in sorted({each.who for each in changes(before, self.fight) if each.who})]

    def _gather(self) -> None:
        members, history = self.campaign.statblocks.read((), and_party=True), self.campaign.history
        fight = Fight(EncounterInfo(name="The party"), Order(slot_ids=tuple(members), last_id=history.last_key))
        for who, member in members.items():
            target = target_from_state(self.rulesets[member.profile.ruleset], member.profile, member.state, who)
            fight.profiles[who], fight.pools[who] = member.profile, target.pools
            fight.conditions[who], fight.participants[who] = (
                ConditionList(conditions=target.conditions),
                Participant(absent=member.absent),
            )
        self.fight, self.done = fight, history.done
        self.present = [who for who, member in members.items() if member.is_present(self.ruleset_of(who))]

    def _follow(self, amended: CampaignChanged) -> None:
        told = Update(amended.how, amended.label, amended.number, self._lines, amended.keys)
        self._announce(Update("revised") if amended.revised else told)


def _statblock(tx: FightTransaction, who: int) -> Statblock | None:
    fight = tx.fight
    if who not in fight.profiles:
        return None
    return Statblock(
        fight.profiles[who], state_of(tx.ruleset_of(who), fight.target(who)), fight.participants[who].absent
    )
