"""The encounters that a pack may have, with the likeliest first."""

from datetime import date

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.journal.encounter_list import ListedEncounter
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.views.summary import describe_progress


def is_to_play(encounter: ListedEncounter) -> bool:
    return not (encounter.turn.ended or encounter.is_archived)


def describe(encounter: ListedEncounter) -> str:
    chapter = encounter.chapter.name if encounter.chapter else ""
    return join_nonempty(" · ", describe_progress(encounter.turn), "archived" if encounter.is_archived else "", chapter)


def candidates_of(campaign: Campaign) -> list[ListedEncounter]:
    """Return those that are still to play, in the order of the GM's list. Then come the finished and the archived."""
    listed = campaign.encounter_list.encounters(with_archived=True)
    others = [each for each in listed if not is_to_play(each)]
    others.sort(key=lambda each: (not each.is_archived, each.date or date.max, each.id), reverse=True)
    return [*filter(is_to_play, listed), *others]
