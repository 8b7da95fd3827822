"""How far a volley has got. It outlasts Esc, an undo and a counter-attack, and lapses with the turn."""

from dataclasses import replace

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.naming import counted
from gritkeeper.ui.fight.cargo import Blow, Volley


class VolleyUnderWay:
    def __init__(self, scene: Scene, volley: Volley, targets: tuple[int, ...]) -> None:
        self._scene, self._blows, self.targets = scene, volley.blows, targets
        self._began = self._moment()
        self._entries: list[int] = []  # of the log, for those that have landed

    def _moment(self) -> tuple[int, int, int | None]:
        return self._scene.id, self._scene.fight.turn.round, self._scene.fight.turn.active

    @property
    def _dealt(self) -> int:
        return sum(entry <= self._scene.done for entry in self._entries)

    @property
    def next_blow(self) -> Blow | None:
        at, count = self._dealt, len(self._blows)
        return replace(self._blows[at], place=f"{at + 1} of {count}") if at < count else None

    @property
    def waiting(self) -> str:
        left = len(self._blows) - self._dealt
        return f"{counted(left, 'attack')} on {self._scene.fight.names(self.targets)} still to come." * bool(left)

    def landed(self) -> None:
        self._entries.append(self._scene.done)

    def outlasts(self, update: Update) -> bool:
        if update.how == "done":
            self._entries = [entry for entry in self._entries if entry < update.entry]
        involved = {*self.targets, *(blow.by for blow in self._blows)}
        return self._moment() == self._began and involved <= self._scene.fight.profiles.keys()
