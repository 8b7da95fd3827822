"""The party between fights. It takes the same commands as a fight, and saves their results as campaign edits."""

from collections.abc import Sequence

from gritkeeper.campaign.base_campaign import BaseCampaign
from gritkeeper.campaign.history import CampaignChanged
from gritkeeper.campaign.log.erosion import ErosionHistory
from gritkeeper.campaign.scene import Scene, Update, combatants_in
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.records import changes_between
from gritkeeper.domain.fight.state import ConditionList, EncounterInfo, Fight, Participant, TurnOrder
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.statblock import Statblock, state_from_target, target_from_state


class Party(Scene):
    """Presents the party as a `Fight`, in which each member's id is the key of their statblock."""

    id, place = 0, "the party"

    def __init__(self, campaign: BaseCampaign) -> None:
        super().__init__(campaign)
        self.erosion = ErosionHistory()
        self._lines: Sequence[LogLine] = ()  # of the command that is being saved
        self._load()
        campaign.history.caches_outdated.subscribe(lambda change: self._load())
        campaign.history.changed.subscribe(self._on_campaign_changed)

    def execute(self, command: Command) -> Update:
        tx, label = self._apply(command)
        touched = combatants_in(changes_between(self.fight, tx.fight))
        self._lines = tx.lines
        try:
            self.campaign.statblocks.write(label, {who: self._statblock_of(tx, who) for who in sorted(touched)})
        finally:
            self._lines = ()
        return Update("done", label, self.done, tx.lines, touched)

    def member(self, who: int) -> Statblock | None:
        return self.members.get(who)

    def changed_since(self, before: Fight) -> list[str]:
        """Return the names of the members who have joined, left or changed since `before`, an earlier `fight`."""
        if before is self.fight:
            return []
        profiles = before.profiles | self.fight.profiles
        return [profiles[who].name for who in sorted(combatants_in(changes_between(before, self.fight)))]

    def _load(self) -> None:
        members, history = self.campaign.statblocks.read((), and_party=True), self.campaign.history
        fight = Fight(EncounterInfo(name="The party"), TurnOrder(slot_ids=tuple(members), last_id=history.last_key))
        for who, member in members.items():
            target = target_from_state(self.rulesets[member.profile.ruleset], member.profile, member.state, who)
            fight.profiles[who], fight.pools[who] = member.profile, target.pools
            fight.conditions[who] = ConditionList(conditions=target.conditions)
            fight.participants[who] = Participant(absent=member.absent)
        self.members, self.fight, self.done = members, fight, history.done
        self.present = [who for who, member in members.items() if member.is_present(self.ruleset_of(who))]

    def _on_campaign_changed(self, change: CampaignChanged) -> None:
        update = Update(change.how, change.label, change.number, self._lines, change.keys)
        self._announce(Update("revised") if change.rules_changed else update)

    def _statblock_of(self, tx: FightTransaction, who: int) -> Statblock | None:
        if who not in tx.fight.profiles:
            return None
        state = state_from_target(tx.ruleset_of(who), tx.fight.target(who))
        character = self.members[who].character if who in self.members else None
        return Statblock(tx.fight.profiles[who], state, tx.fight.participants[who].absent, character)
