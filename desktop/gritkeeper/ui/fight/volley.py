"""How far a volley has got. It outlasts Esc, an undo, a counter-attack and a restart, and lapses with the turn."""

from dataclasses import replace

from pydantic import ValidationError

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.dice.rolling import Roll
from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.fight import Fight
from gritkeeper.domain.naming import counted
from gritkeeper.domain.values import but
from gritkeeper.domain.volley import SavedAttack, SavedVolley
from gritkeeper.ui.fight.cargo import Blow, Volley


def _saved(blow: Blow) -> SavedAttack:
    assert blow.by is not None
    assert blow.attack is not None
    return SavedAttack(
        by=blow.by,
        weapon=blow.attack.name,
        hit=blow.roll.hit if blow.roll else None,
        faces=blow.roll.faces if blow.roll else "",
        explosions=blow.roll.explosions if blow.roll else 0,
        marks=blow.marks,
        halved=None if blow.halved is None else tuple(sorted(blow.halved)),
        mark_words=blow.mark_words,
        direct=blow.direct,
        heals=blow.heals,
        seed=blow.seed,
    )


def _restored(fight: Fight, saved: SavedAttack) -> Blow:
    """Return the blow again. If its attack has since been renamed or deleted, its roll is dealt as a bare attack."""
    attack = next((attack for attack in fight.profiles[saved.by].attacks if attack.name == saved.weapon), None)
    return Blow(
        roll=None if saved.hit is None else Roll(saved.hit, saved.faces, saved.explosions),
        by=saved.by,
        attack=attack,
        marks=saved.marks,
        halved=None if saved.halved is None else frozenset(saved.halved),
        mark_words=saved.mark_words,
        as_attack=attack is None,
        direct=saved.direct,
        heals=saved.heals,
        seed=saved.seed,
    )


def _still_applies(saved: SavedVolley, fight: Fight) -> bool:
    involved = {*saved.targets, *(attack.by for attack in saved.attacks)}
    is_same_turn = (saved.round, saved.active) == (fight.turn.round, fight.turn.active)
    return is_same_turn and not fight.turn.ended and involved <= fight.profiles.keys()


class VolleyUnderWay:
    """A method that changes it writes to the campaign file, and so may raise StorageError."""

    def __init__(self, scene: Scene, saved: SavedVolley, blows: tuple[Blow, ...]) -> None:
        self._scene, self._saved, self._blows = scene, saved, blows
        self.targets = saved.targets
        self._is_landing = False

    @classmethod
    def start(cls, scene: Scene, volley: Volley, targets: tuple[int, ...]) -> "VolleyUnderWay":
        turn, attacks = scene.fight.turn, tuple(map(_saved, volley.blows))
        saved = SavedVolley(round=turn.round, active=turn.active, targets=targets, attacks=attacks)
        started = cls(scene, saved, volley.blows)
        started.save()
        return started

    @classmethod
    def resume(cls, scene: Scene) -> "VolleyUnderWay | None":
        """Return the volley that the encounter was left in, if there is one that can go on."""
        if not (isinstance(scene, Encounter) and scene.volley):
            return None
        try:
            saved = SavedVolley.model_validate(scene.volley)
        except ValidationError:
            return None
        if not _still_applies(saved, scene.fight):
            return None
        blows = tuple(_restored(scene.fight, attack) for attack in saved.attacks)
        return cls(scene, saved, blows) if all(blow.roll or blow.attack for blow in blows) else None

    @property
    def _dealt(self) -> tuple[int, ...]:
        return tuple(entry for entry in self._saved.entries if entry <= self._scene.done)

    @property
    def next_blow(self) -> Blow | None:
        at, count = len(self._dealt), len(self._blows)
        return replace(self._blows[at], place=f"{at + 1} of {count}") if at < count else None

    @property
    def waiting(self) -> str:
        left = len(self._blows) - len(self._dealt)
        if left <= 0:
            return ""
        return f"{counted(left, 'attack')} on {self._scene.fight.names(self.targets)} still to come."

    @property
    def has_lapsed(self) -> bool:
        return not _still_applies(self._saved, self._scene.fight)

    def land(self, command: Command) -> Update:
        """Execute the next attack. Its entry is noted first, so that no crash can have it dealt twice."""
        self._note_entries((*self._dealt, self._scene.done + 1))
        self._is_landing = True
        try:
            return self._scene.execute(command)
        finally:
            self._is_landing = False

    def follow(self, update: Update) -> None:
        """Forget the attacks that were undone, once another step has taken their place in the log."""
        if update.how == "done" and not self._is_landing:
            kept = tuple(entry for entry in self._saved.entries if entry < update.entry)
            if kept != self._saved.entries:
                self._note_entries(kept)

    def save(self) -> None:
        self._write(self._saved)

    def drop(self) -> None:
        self._write(None)

    def _note_entries(self, entries: tuple[int, ...]) -> None:
        self._saved = but(self._saved, entries=entries)
        self.save()

    def _write(self, saved: SavedVolley | None) -> None:
        if isinstance(self._scene, Encounter):
            self._scene.save_volley(None if saved is None else saved.model_dump(mode="json"))
