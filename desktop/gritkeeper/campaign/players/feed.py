"""Everything that reaches the players: the display's view, the handout's, and their version of the log."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.players.visible_fight import Witness, is_secret_turn, witnessed
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.fight.state import Turn
from gritkeeper.domain.values import copy_with
from gritkeeper.domain.views.player_log import PlayerLine, player_lines
from gritkeeper.domain.views.player_view import Disclosure, Moment, PlayerPerspective, PlayerView, VisibleCombatant

_PAGE = 200


def handout_view(scene: Scene, disclosure: Disclosure) -> PlayerView:
    """Unlike the display, a handout has the enemies of a fight that has not begun, since it is printed beforehand."""
    if isinstance(scene, Encounter):
        return PlayerPerspective(witnessed(scene)[0], scene.rulesets, disclosure).view()
    return PlayerView(seen=tuple(_party_seen(scene.campaign, disclosure)))


def player_log(encounter: Encounter, disclosure: Disclosure) -> Iterator[list[PlayerLine]]:
    """Yield the players' lines for each entry of the log. Most secret entries have none."""
    witness, first = Witness(encounter, encounter.as_it_stood(0)), 1
    before = PlayerPerspective(witness.fight, encounter.rulesets, disclosure)
    not_begun = PlayerPerspective(replace(witness.fight, turn=Turn()), encounter.rulesets, disclosure)
    yield list(player_lines(not_begun, before, ()))  # a scenario's fight begins before its log does
    while entries := encounter.log.entries(first, _PAGE):
        for entry in entries.values():
            lines = witness.observe(entry)
            after = PlayerPerspective(witness.fight, encounter.rulesets, disclosure)
            yield list(player_lines(before, after, lines))
            before = after
        first = max(entries) + 1


class Frame(NamedTuple):
    view: PlayerView
    moment: Moment | None = None  # to call out
    stops_moment: bool = False  # one that is being called out is no longer true


class PlayerFeed:
    """What the player display shows: the live fight or, between fights, the party as they are now."""

    def __init__(self, campaign: Campaign, changed: Callable[[Update], None]) -> None:
        """`changed` is called whenever the view may have changed, and should pass its update to `frame`."""
        self._campaign, self._changed = campaign, changed
        self._was_secret_turn = False
        self._shown: int | None = None  # the encounter
        campaign.encounter_changed.subscribe(self._on_encounter_changed)
        campaign.party.changed.subscribe(lambda update: changed(Update("revised")))

    def _on_encounter_changed(self, encounter: Encounter, update: Update) -> None:
        if encounter.id == self._campaign.live_encounter:
            self._changed(update)
        elif encounter is self._campaign.encounter:
            self._changed(Update("revised"))

    def frame(self, disclosure: Disclosure, update: Update) -> Frame:
        live = self._live()
        was_shown, self._shown = self._shown, live.id if live else None
        if live is None or live.fight.turn.ended:
            return Frame(replace(self._party_view(disclosure), over=live is not None), stops_moment=True)
        fight, lines, is_secret = live.fight, update.lines, is_secret_turn(live.fight, live.rulesets)
        if is_secret or self._was_secret_turn:  # else the log need not be read
            fight, lines = witnessed(live)
        self._was_secret_turn = is_secret
        audience = PlayerPerspective(fight, live.rulesets, disclosure)
        if not fight.begun:  # a hidden combatant has the first turn
            return Frame(PlayerView(seen=tuple(seen for seen in audience.view().seen if seen.side.is_party)))
        if update.how in ("done", "redone") and not update.is_correction:
            return Frame(audience.view(), audience.moment(lines), live.id != was_shown)
        return Frame(audience.view(), stops_moment=update.how != "revised" or live.id != was_shown)

    def _live(self) -> Encounter | None:
        """Return the live encounter while it runs, and after its end while it is still on the Fight screen."""
        campaign, id_ = self._campaign, self._campaign.live_encounter
        if id_ == campaign.encounter.id:
            return campaign.encounter if campaign.encounter.fight.begun else None
        outline = campaign.outlines().get(id_ or 0)
        is_running = outline is not None and outline.turn.round and not outline.turn.ended
        return campaign.look_at(id_) if id_ and is_running else None

    def _party_view(self, disclosure: Disclosure) -> PlayerView:
        """With the party are any characters whom the GM has put only in the encounter that is about to begin."""
        fight, seen = self._campaign.encounter.fight, _party_seen(self._campaign, disclosure)
        on_its_side = (who for who in fight.lineup if fight.profiles[who].side.is_party and fight.is_in_sight(who))
        if fight.prepared and (guests := [who for who in on_its_side if who not in fight.origins]):
            seen += map(PlayerPerspective(fight, self._campaign.rulesets, disclosure).combatant, guests)
        return PlayerView(seen=tuple(seen))


def _party_seen(campaign: Campaign, disclosure: Disclosure) -> list[VisibleCombatant]:
    """A member stays hidden, or keeps an alias, as in the last fight and in the one that is about to begin."""
    party, fights = campaign.party, [campaign.encounter.fight] if campaign.encounter.fight.prepared else []
    if campaign.live_encounter is not None and campaign.live_encounter in campaign.outlines():
        fights.append(campaign.look_at(campaign.live_encounter).fight)
    seats = dict(party.fight.participants)
    for fight in fights:
        for who, origin in fight.origins.items():
            if (seat := seats.get(origin.key)) and origin.in_party:
                is_hidden = seat.hidden or not fight.is_in_sight(who)
                seats[origin.key] = copy_with(seat, hidden=is_hidden, alias=seat.alias or fight.participants[who].alias)
    audience = PlayerPerspective(replace(party.fight, participants=seats), campaign.rulesets, disclosure)
    return [audience.combatant(who) for who in party.present if who in audience.names]
