"""Everything that reaches the players: the display's view, the handout's, and their version of the log."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.players.visible_fight import VisibleFightTracker, is_secret_turn, visible_fight
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.fight.state import TurnState
from gritkeeper.domain.values import copy_with
from gritkeeper.domain.views.player_log import PlayerLine, player_lines
from gritkeeper.domain.views.player_view import Disclosure, Moment, PlayerPerspective, PlayerView, VisibleCombatant

_PAGE_SIZE = 200


def handout_view(scene: Scene, disclosure: Disclosure) -> PlayerView:
    """Return the view for a handout. It is printed beforehand, so it has the enemies of a fight that has not begun."""
    if isinstance(scene, Encounter):
        fight, _ = visible_fight(scene)
        return PlayerPerspective(fight, scene.rulesets, disclosure).view()
    assert isinstance(scene.campaign, Campaign)  # who is hidden in the party depends on its encounters
    return PlayerView(combatants=tuple(_visible_party(scene.campaign, disclosure)))


def player_log(encounter: Encounter, disclosure: Disclosure) -> Iterator[list[PlayerLine]]:
    """Yield the players' lines for each entry of the log. Most secret entries have none."""
    tracker, next_number = VisibleFightTracker(encounter, encounter.fight_after(0)), 1
    before = PlayerPerspective(tracker.fight, encounter.rulesets, disclosure)
    not_begun = PlayerPerspective(replace(tracker.fight, turn=TurnState()), encounter.rulesets, disclosure)
    yield list(player_lines(not_begun, before, ()))  # a scenario's fight begins before its log does
    while entries := encounter.log.entries(next_number, _PAGE_SIZE):
        for entry in entries.values():
            lines = tracker.advance(entry)
            after = PlayerPerspective(tracker.fight, encounter.rulesets, disclosure)
            yield list(player_lines(before, after, lines))
            before = after
        next_number = max(entries) + 1


class Frame(NamedTuple):
    view: PlayerView
    moment: Moment | None = None  # an event to announce in a banner
    stops_moment: bool = False  # a banner that is showing is no longer true


class PlayerFeed:
    """Supplies the player display with the live fight or, between fights, with the party."""

    def __init__(self, campaign: Campaign, on_changed: Callable[[Update], None]) -> None:
        """`on_changed` is called whenever the view may have changed, and should pass its update to `frame`."""
        self._campaign, self._on_changed = campaign, on_changed
        self._was_secret_turn = False
        self._shown_encounter: int | None = None
        campaign.encounter_changed.subscribe(self._on_encounter_changed)
        campaign.party.changed.subscribe(lambda update: on_changed(Update("revised")))

    def _on_encounter_changed(self, encounter: Encounter, update: Update) -> None:
        if encounter.id == self._campaign.live_encounter:
            self._on_changed(update)
        elif encounter is self._campaign.encounter:
            self._on_changed(Update("revised"))

    def frame(self, disclosure: Disclosure, update: Update) -> Frame:
        live, shown_before = self._live_encounter(), self._shown_encounter
        self._shown_encounter = live.id if live else None
        if live is None or live.fight.turn.ended:
            return Frame(replace(self._party_view(disclosure), has_ended=live is not None), stops_moment=True)
        fight, lines, is_secret = live.fight, update.lines, is_secret_turn(live.fight, live.rulesets)
        if is_secret or self._was_secret_turn:  # else the log need not be read
            fight, lines = visible_fight(live)
        self._was_secret_turn = is_secret
        perspective = PlayerPerspective(fight, live.rulesets, disclosure)
        view, is_another_fight = perspective.view(), live.id != shown_before
        if not fight.has_begun:  # a hidden combatant has the first turn
            characters = tuple(combatant for combatant in view.combatants if combatant.side.is_party)
            return Frame(PlayerView(combatants=characters))
        if update.how in ("done", "redone") and not update.is_correction:
            return Frame(view, perspective.best_moment(lines), stops_moment=is_another_fight)
        return Frame(view, stops_moment=update.how != "revised" or is_another_fight)

    def _live_encounter(self) -> Encounter | None:
        """Return the live encounter while it runs, and after its end while it is still on the Fight screen."""
        campaign, id_ = self._campaign, self._campaign.live_encounter
        if id_ == campaign.encounter.id:
            return campaign.encounter if campaign.encounter.fight.has_begun else None
        return campaign.get_encounter(id_) if id_ and campaign.is_running(id_) else None

    def _party_view(self, disclosure: Disclosure) -> PlayerView:
        """Show the party, with any characters whom the GM has put only in the encounter that is about to begin."""
        fight, visible = self._campaign.encounter.fight, _visible_party(self._campaign, disclosure)
        characters = (who for who in fight.lineup if fight.profiles[who].side.is_party)
        on_its_side = filter(fight.is_visible_to_players, characters)
        guests = [who for who in on_its_side if who not in fight.origins]
        if fight.is_prepared and guests:
            visible += map(PlayerPerspective(fight, self._campaign.rulesets, disclosure).combatant, guests)
        return PlayerView(combatants=tuple(visible))


def _visible_party(campaign: Campaign, disclosure: Disclosure) -> list[VisibleCombatant]:
    """Return the members. One stays hidden, or keeps an alias, as in the last fight and in the one about to begin."""
    party, fights = campaign.party, [campaign.encounter.fight] if campaign.encounter.fight.is_prepared else []
    if campaign.live_encounter is not None and campaign.live_encounter in campaign.encounter_summaries():
        fights.append(campaign.get_encounter(campaign.live_encounter).fight)
    members = dict(party.fight.participants)
    for fight in fights:
        for who, origin in fight.origins.items():
            if origin.in_party and origin.key in members:
                member = members[origin.key]
                is_hidden = member.hidden or not fight.is_visible_to_players(who)
                alias = member.alias or fight.participants[who].alias
                members[origin.key] = copy_with(member, hidden=is_hidden, alias=alias)
    perspective = PlayerPerspective(replace(party.fight, participants=members), campaign.rulesets, disclosure)
    return [perspective.combatant(who) for who in party.present if who in perspective.names]
