"""How far a volley has got. It outlasts Esc, an undo, a counter-attack and a restart, and lapses with the turn."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import ValidationError

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.dice.rolling import Roll
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight.saved_volley import SavedAttack, SavedVolley
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.weapons import can_attack
from gritkeeper.domain.names import counted
from gritkeeper.domain.values import copy_with
from gritkeeper.pending.pending_action import PendingHit, PendingVolley


def _saved(blow: PendingHit) -> SavedAttack:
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


def _restored(fight: Fight, saved: SavedAttack) -> PendingHit:
    """Return the blow again. If its attack has since been renamed or deleted, its roll is dealt as a bare attack."""
    attack = next((attack for attack in fight.profiles[saved.by].attacks if attack.name == saved.weapon), None)
    return PendingHit(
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


def _members(fight: Fight, key: int) -> list[int]:
    """Return those in the fight whom the row with this key stands for."""
    return [who for who in fight.lineup if key in (who, fight.group_key(who))]


def _still_applies(saved: SavedVolley, fight: Fight) -> bool:
    is_same_turn = (saved.round, saved.active) == (fight.turn.round, fight.active)
    return is_same_turn and not fight.turn.ended and all(_members(fight, key) for key in saved.targets)


class VolleyUnderWay:
    """A method that changes it writes to the campaign file, and so may raise StorageError."""

    def __init__(self, scene: Scene, saved: SavedVolley, blows: tuple[PendingHit, ...] = ()) -> None:
        self._scene, self._saved = scene, saved
        self._blows = blows  # empty after a restart, when each is restored from what was saved
        self._is_landing = False

    @classmethod
    def start(cls, scene: Scene, volley: PendingVolley, targets: tuple[int, ...]) -> "VolleyUnderWay":
        turn, attacks = scene.fight.turn, tuple(map(_saved, volley.blows))
        keys = targets if volley.group_row is None else (volley.group_row,)
        saved = SavedVolley(round=turn.round, active=turn.active_slot, targets=keys, attacks=attacks)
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
        return cls(scene, saved) if _still_applies(saved, scene.fight) else None

    @property
    def targets(self) -> tuple[int, ...]:
        """Whom the next attack lands on. A group takes it on its first standing member."""
        rows = (_members(self._scene.fight, key) for key in self._saved.targets)
        return tuple(next(filter(self._scene.is_standing, members), members[0]) for members in rows)

    @property
    def targets_have_fallen(self) -> bool:
        if self._saved.targets[0] < 0:  # a group
            return not any(map(self._scene.is_standing, self.targets))
        return all(map(self._scene.is_down, self.targets))

    @property
    def _dealt(self) -> tuple[int, ...]:
        return tuple(entry for entry in self._saved.entries if entry <= self._scene.done)

    def _to_come(self) -> Iterator[tuple[int, PendingHit]]:
        """Yield each attack that is left, with its number in the volley. Those that cannot be made now are left out."""
        scene, attacks = self._scene, self._saved.attacks
        for at in range(len(self._dealt), len(attacks)):
            by = attacks[at].by
            if not can_attack(scene.rulesets, scene.fight, by):
                continue
            blow = self._blows[at] if self._blows else _restored(scene.fight, attacks[at])
            if blow.attack is None:
                is_possible = blow.roll is not None
            else:
                is_possible = scene.ruleset_of(by).can_use(scene.fight.target(by), blow.attack)
            if is_possible:
                yield at + 1, replace(blow, place=f"{at + 1} of {len(attacks)}")

    @property
    def next_blow(self) -> PendingHit | None:
        return next((blow for _, blow in self._to_come()), None)

    @property
    def waiting(self) -> str:
        left = 0 if self.has_lapsed else len(list(self._to_come()))
        if not left:
            return ""
        return f"{counted(left, 'attack')} on {self._scene.fight.names(self.targets)} still to come."

    @property
    def has_lapsed(self) -> bool:
        return not _still_applies(self._saved, self._scene.fight)

    def land(self, command: Command) -> Update:
        """Execute the next attack. Its entry is noted first, so that no crash can have it dealt twice."""
        number, _ = next(self._to_come())
        dealt = self._dealt
        self._note_entries(dealt + (self._scene.done + 1,) * (number - len(dealt)))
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
        self._saved = copy_with(self._saved, entries=entries)
        self.save()

    def _write(self, saved: SavedVolley | None) -> None:
        if isinstance(self._scene, Encounter):
            self._scene.save_volley(None if saved is None else saved.model_dump(mode="json"))
