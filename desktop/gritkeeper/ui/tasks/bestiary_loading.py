"""Reads a large bestiary for its first search, without stalling the window."""

from contextlib import suppress

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.long_work import LONG, Work
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.tasks.progress import paint_now_and_then


def load_bestiary(campaign: Campaign) -> None:
    pause = paint_now_and_then()

    def show_progress(_fraction: float) -> bool:
        pause()
        return False

    if campaign.history.last_key > LONG:
        with suppress(StorageError):  # the search itself then meets the error, and reports it
            campaign.statblocks.load(Work(show_progress))
