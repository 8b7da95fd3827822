"""Gives each open campaign one search, which the palette and the Journal share."""

from typing import TYPE_CHECKING

from gritkeeper.campaign.campaign import Campaign

if TYPE_CHECKING:
    from gritkeeper.campaign.search.search import Search

_searches: dict[Campaign, "Search"] = {}


def has_been_searched(campaign: Campaign) -> bool:
    return campaign in _searches


def search_of(campaign: Campaign) -> "Search":
    """Return the campaign's search, whose index lasts until the campaign is closed."""

    def close() -> None:
        unsubscribe()
        _searches.pop(campaign).close()

    if campaign not in _searches:
        from gritkeeper.campaign.search.search import Search  # late, so that the palette's commands do not wait for it

        _searches[campaign], unsubscribe = Search(campaign), campaign.closed.subscribe(close)
    return _searches[campaign]
