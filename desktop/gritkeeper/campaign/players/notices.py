"""Remembers the rolls and the notes that the GM has shown, which stay on the display until the turn passes."""

from collections.abc import Hashable
from typing import NamedTuple

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.damage.receipt import LogLine

MAX_NOTICES = 3


class Notice(NamedTuple):
    scene: Scene
    entry: int
    turn: Hashable  # the turn that the display was on
    line: LogLine


def shown_lines(update: Update) -> list[LogLine]:
    """Return the rolls and the notes that an update has just shown to the players."""
    if update.how not in ("done", "redone") or update.is_correction:
        return []
    return [line for line in update.lines if line.is_public and line.event in ("roll", "note")]


class NoticeList:
    def __init__(self) -> None:
        self._notices: list[Notice] = []

    def add(self, scene: Scene, update: Update, turn: Hashable) -> None:
        self._notices += [Notice(scene, update.entry, turn, line) for line in shown_lines(update)]

    def drop_withdrawn(self, scene: Scene, update: Update) -> None:
        """Forget those that an undo has taken back, and all of the scene's if a correction may have changed them."""
        if update.is_correction or update.how == "undone":
            last_kept = 0 if update.is_correction else scene.done
            self._notices = [each for each in self._notices if each.scene.id != scene.id or each.entry <= last_kept]

    def drop_those_of(self, turn: Hashable) -> None:
        self._notices = [notice for notice in self._notices if notice.turn != turn]

    def during(self, turn: Hashable) -> list[Notice]:
        return [notice for notice in self._notices if notice.turn == turn][-MAX_NOTICES:]
