"""Everything that reaches the players: the display's view, the handout's, and their version of the log."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.clocks import current_clocks
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.players.notices import Notice, NoticeList, shown_lines
from gritkeeper.campaign.players.visible_fight import VisibleFightTracker, is_secret_turn, visible_fight
from gritkeeper.campaign.roll_request import RollRequest
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.fight.public_names import public_names
from gritkeeper.domain.fight.state import Fight, TurnState
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.values import copy_with
from gritkeeper.domain.views.player_log import PlayerLine, player_lines
from gritkeeper.domain.views.player_moments import Moment, best_moment, filled_clocks
from gritkeeper.domain.views.player_view import Disclosure, PlayerPerspective, PlayerView, VisibleCombatant, open_clocks

_PAGE_SIZE = 200


def handout_view(scene: Scene, disclosure: Disclosure) -> PlayerView:
    """Return the view for a handout. It is printed beforehand, so it has the enemies of a fight that has not begun."""
    if isinstance(scene, Encounter):
        fight, _ = visible_fight(scene)
        view = PlayerPerspective(fight, scene.rulesets, disclosure).view(scene.campaign.rules.turn_order)
        return replace(view, clocks=open_clocks(current_clocks(scene, fight)))
    assert isinstance(scene.campaign, Campaign)  # who is hidden in the party depends on its encounters
    clocks = open_clocks(current_clocks(scene))
    return PlayerView(combatants=tuple(_visible_party(scene.campaign, disclosure)), clocks=clocks)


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
        self._notices = NoticeList()
        self._requests: list[RollRequest] = []
        campaign.encounter_changed.subscribe(self._on_scene_changed)
        campaign.party.changed.subscribe(lambda update: self._on_scene_changed(campaign.party, update))
        campaign.rolls_requested.subscribe(self._on_rolls_requested)

    def _on_scene_changed(self, scene: Scene, update: Update) -> None:
        campaign = self._campaign
        self._notices.drop_withdrawn(scene, update)
        if shown_lines(update):
            live = self._live_encounter()
            self._notices.add(scene, update, self._turn_key(visible_fight(live)[0] if live else None))
        if scene.fight.turn.ended and update.how == "done" and not shown_lines(update):
            self._notices.drop_those_of(None)  # what was shown before a fight does not come back after it
        if scene is not campaign.party and scene.id == campaign.live_encounter:
            self._on_changed(update)
        elif scene is campaign.party or scene is campaign.encounter:  # it may have filled one of the campaign's clocks
            is_new = update.how in ("done", "redone") and not update.is_correction
            clock_lines = [line for line in update.lines if is_new and line.event == "clock"]
            self._on_changed(Update("revised", lines=clock_lines))

    def _on_rolls_requested(self, requests: Sequence[RollRequest]) -> None:
        if list(requests) != self._requests:
            self._requests = list(requests)
            self._on_changed(Update("revised"))

    def frame(self, disclosure: Disclosure, update: Update) -> Frame:
        live, shown_before = self._live_encounter(), self._shown_encounter
        self._shown_encounter = live.id if live else None
        if live is None or live.fight.turn.ended:
            view = replace(self._party_view(disclosure), has_ended=live is not None)
            return self._frame_between_fights(view, update)
        fight, lines, is_secret = live.fight, update.lines, is_secret_turn(live.fight, live.rulesets)
        if is_secret or self._was_secret_turn:  # else the log need not be read
            fight, visible_lines = visible_fight(live)
            lines = lines if update.how == "revised" else visible_lines
        self._was_secret_turn = is_secret
        perspective = PlayerPerspective(fight, live.rulesets, disclosure)
        view, is_another_fight = perspective.view(self._campaign.rules.turn_order), live.id != shown_before
        if not fight.has_begun:  # a hidden combatant has the first turn
            characters = tuple(combatant for combatant in view.combatants if combatant.side.is_party)
            names = {who: name for who, name in perspective.names.items() if fight.profiles[who].side.is_party}
            view = PlayerView(combatants=characters, requests=self._requests_to(live, names))
            return self._frame_between_fights(view, update)._replace(stops_moment=False)
        view = replace(
            view,
            clocks=open_clocks(current_clocks(live, fight)),
            notices=self._notice_texts(fight, view, live, perspective.names),
            requests=self._requests_to(live, perspective.names),
        )
        is_new = update.how in ("done", "redone") and not update.is_correction
        if not is_new and update.how != "revised":
            return Frame(view, stops_moment=True)
        clock_moments = filled_clocks(lines, (clock.name for clock in view.clocks))
        return Frame(view, best_moment((*perspective.moments(lines), *clock_moments)), stops_moment=is_another_fight)

    def _frame_between_fights(self, view: PlayerView, update: Update) -> Frame:
        """Add the campaign's clocks to a view of the party. An encounter's own would give that encounter away."""
        clocks = open_clocks(current_clocks(self._campaign.party))
        is_new = update.how != "undone" and not update.is_correction
        moment = best_moment(filled_clocks(update.lines, (clock.name for clock in clocks))) if is_new else None
        return Frame(replace(view, clocks=clocks, notices=self._notice_texts(None, view)), moment, stops_moment=True)

    def _turn_key(self, visible: Fight | None) -> Hashable:
        """Return a value that changes when the players see the turn pass, or a fight begin. None is between fights."""
        if visible is None or not visible.is_running:
            return None
        return self._campaign.live_encounter, visible.turn.round, visible.turn.active_slot

    def _notice_texts(
        self, visible: Fight | None, view: PlayerView, live: Encounter | None = None, names: Mapping[int, str] = {}
    ) -> tuple[str, ...]:
        """Name whoever made a check only if the players see them. `names` has those that they see in `live`."""

        def name_in(notice: Notice) -> str:
            if notice.line.who is None or notice.scene is live:
                return names.get(notice.line.who or 0, "")
            name = public_names(notice.scene.fight).get(notice.line.who, "")
            return name if any(combatant.name == name for combatant in view.combatants) else ""

        notices = self._notices.during(self._turn_key(visible))
        return tuple(join_nonempty(" · ", name_in(notice), notice.line.summary) for notice in notices)

    def _requests_to(self, live: Encounter, names: Mapping[int, str]) -> tuple[str, ...]:
        """Return a sentence for each different roll: "Ana, Bo: roll AF against TL 3"."""
        asked: dict[str, dict[str, None]] = {}
        for request in self._requests:
            if request.encounter == live.id and request.who in names:
                asked.setdefault(request.text, {})[names[request.who]] = None
        return tuple(f"{', '.join(its_names)}: {text}" for text, its_names in asked.items())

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
