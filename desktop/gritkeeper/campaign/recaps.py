"""Makes the recap of a fight or of a night, for the GM or for the players."""

from collections.abc import Sequence

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.players.feed import handout_view
from gritkeeper.domain.names import join_names, pluralize
from gritkeeper.domain.recap.model import Passage, Recap
from gritkeeper.domain.views.player_view import Disclosure

_USUAL_DISCLOSURE = Disclosure()


def fight_recap(
    campaign: Campaign, encounter_id: int, for_players: bool, disclosure: Disclosure = _USUAL_DISCLOSURE
) -> Recap:
    """In the window, pass the GM's settings as `disclosure`. The players' version obeys them."""
    encounter = campaign.get_encounter(encounter_id)
    view = handout_view(encounter, disclosure)
    enemies = [combatant.name for combatant in view.combatants if combatant.side.is_enemy]
    text = f"The party faced {join_names(enemies) or 'nobody'} for {pluralize(view.round, 'round')}."
    passage = Passage("", (text if view.round else "The fight has not begun.",))
    return Recap("The fight" if for_players else encounter.fight.info.name, for_players, (passage,))


def night_recap(
    campaign: Campaign,
    title: str,
    encounter_ids: Sequence[int],
    for_players: bool,
    notes: str = "",
    disclosure: Disclosure = _USUAL_DISCLOSURE,
) -> Recap:
    """The players' version has neither the title nor the notes."""
    fights = [fight_recap(campaign, id_, for_players, disclosure) for id_ in encounter_ids]
    passages = [Passage(fight.title, fight.passages[0].paragraphs) for fight in fights]
    if notes and not for_players:
        passages.append(Passage("Notes", (notes,)))
    return Recap("The story so far" if for_players else title, for_players, tuple(passages))
