"""Deals a volley's attacks one by one. Its progress survives Esc, an undo and a restart, until the turn changes."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import ValidationError

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.dice.rolling import Roll
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.fight.saved_volley import SavedAttack, SavedVolley
from gritkeeper.domain.fight.state import Fight, is_group_key
from gritkeeper.domain.fight.weapons import attack_named, can_attack
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.values import copy_with
from gritkeeper.pending.pending_action import PendingHit, PendingVolley


def _to_saved(pending: PendingHit) -> SavedAttack:
    assert pending.by is not None
    assert pending.attack is not None
    return SavedAttack(
        by=pending.by,
        weapon=pending.attack.name,
        hit=pending.roll.hit if pending.roll else None,
        faces=pending.roll.faces if pending.roll else "",
        explosions=pending.roll.explosions if pending.roll else 0,
        marks=pending.marks,
        halved=None if pending.halved is None else tuple(sorted(pending.halved)),
        mark_words=pending.mark_words,
        direct=pending.direct,
        heals=pending.heals,
        seed=pending.seed,
        continues=pending.continues,
    )


def _from_saved(fight: Fight, saved: SavedAttack) -> PendingHit:
    """Rebuild the hit. If its attack has since been renamed or deleted, its roll is an amount marked as an attack."""
    attack = attack_named(fight, saved.by, saved.weapon)
    formula = parse_formula(attack.formula) if attack and saved.faces else ()
    return PendingHit(
        roll=None if saved.hit is None else Roll(saved.hit, saved.faces, saved.explosions, formula),
        by=saved.by,
        attack=attack,
        marks=saved.marks,
        halved=None if saved.halved is None else frozenset(saved.halved),
        mark_words=saved.mark_words,
        as_attack=attack is None,
        direct=saved.direct,
        heals=saved.heals,
        seed=saved.seed,
        continues=saved.continues,
    )


def _members(fight: Fight, key: int) -> list[int]:
    """Return the combatants in the row with this key, which is a combatant's or a group's."""
    return [who for who in fight.lineup if key in (who, fight.group_key(who))]


def _still_applies(saved: SavedVolley, fight: Fight) -> bool:
    is_same_turn = (saved.round, saved.active) == (fight.turn.round, fight.turn.active_slot)
    return is_same_turn and not fight.turn.ended and all(_members(fight, key) for key in saved.targets)


class ActiveVolley:
    """A volley that has started. In an encounter, each change to it is saved, and so may raise StorageError."""

    def __init__(self, scene: Scene, saved: SavedVolley, hits: tuple[PendingHit, ...] = ()) -> None:
        self._scene, self._saved = scene, saved
        self._hits = hits  # empty after a restart, when each is rebuilt from what was saved
        self._is_executing = False

    @classmethod
    def start(cls, scene: Scene, volley: PendingVolley, targets: tuple[int, ...]) -> "ActiveVolley":
        turn, attacks = scene.fight.turn, tuple(map(_to_saved, volley.hits))
        keys = targets if volley.group_row is None else (volley.group_row,)
        first = volley.hits[0]
        spreads = volley.is_one_action and len(keys) > 1 and not first.plan_for(scene, targets[0]).is_area
        saved = SavedVolley(round=turn.round, active=turn.active_slot, targets=keys, attacks=attacks, spreads=spreads)
        started = cls(scene, saved, volley.hits)
        started.save()
        return started

    @classmethod
    def resume(cls, scene: Scene) -> "ActiveVolley | None":
        """Return the volley that was saved with the encounter, if there is one that can continue."""
        if not (isinstance(scene, Encounter) and scene.volley):
            return None
        try:
            saved = SavedVolley.model_validate(scene.volley)
        except ValidationError:
            return None
        return cls(scene, saved) if _still_applies(saved, scene.fight) else None

    @property
    def targets(self) -> tuple[int, ...]:
        """The targets of the next attack. For a group, that is its first standing member."""
        keys = self._saved.targets
        if self._saved.spreads:
            keys = (keys[len(self._dealt_entries) % len(keys)],)
        rows = (_members(self._scene.fight, key) for key in keys)
        return tuple(next(filter(self._scene.is_standing, members), members[0]) for members in rows)

    @property
    def targets_are_down(self) -> bool:
        if is_group_key(self._saved.targets[0]):
            return not any(map(self._scene.is_standing, self.targets))
        return all(map(self._scene.is_down, self.targets))

    @property
    def is_one_action(self) -> bool:
        return all(attack.continues for attack in self._saved.attacks[1:])

    def aim_at(self, who: int) -> None:
        """Send the remaining attacks to another target."""
        self._saved = copy_with(self._saved, targets=(who,), spreads=False)
        self.save()

    @property
    def _dealt_entries(self) -> tuple[int, ...]:
        return tuple(entry for entry in self._saved.entries if entry <= self._scene.done)

    def _remaining(self) -> Iterator[tuple[int, PendingHit]]:
        """Yield each attack that is left, with its number in the volley. Those that cannot be made now are left out."""
        scene, attacks = self._scene, self._saved.attacks
        for index in range(len(self._dealt_entries), len(attacks)):
            by = attacks[index].by
            # The GM may deal one combatant's action whatever its state, as with a single attack.
            if not (can_attack(scene.rulesets, scene.fight, by) or (self.is_one_action and by in scene.fight.profiles)):
                continue
            pending = self._hits[index] if self._hits else _from_saved(scene.fight, attacks[index])
            if pending.attack is None:
                is_possible = pending.roll is not None
            else:
                is_possible = scene.ruleset_of(by).can_use(scene.fight.target(by), pending.attack)
            if is_possible:
                yield index + 1, replace(pending, volley_position=f"{index + 1} of {len(attacks)}")

    @property
    def next_hit(self) -> PendingHit | None:
        return next((pending for _, pending in self._remaining()), None)

    @property
    def status_text(self) -> str:
        count = 0 if self.has_expired else len(list(self._remaining()))
        if not count:
            return ""
        return f"{pluralize(count, 'attack')} on {self._scene.fight.label_for(self.targets)} still to come."

    @property
    def has_expired(self) -> bool:
        return not _still_applies(self._saved, self._scene.fight)

    def execute_next(self, command: Command) -> Update:
        """Execute the next attack. Its entry's number is saved first, so that it is not dealt again after a crash."""
        number, _ = next(self._remaining())
        dealt, next_entry = self._dealt_entries, self._scene.done + 1
        self._save_entries(dealt + (next_entry,) * (number - len(dealt)))  # skipped attacks get this entry too
        self._is_executing = True
        try:
            return self._scene.execute(command)
        finally:
            self._is_executing = False

    def on_scene_changed(self, update: Update) -> None:
        """Forget the attacks that were undone, once another command has taken their place in the log."""
        if update.how == "revised":  # a game may have changed, and with it the attacks
            self._hits = ()
        if update.how == "done" and not self._is_executing:
            kept = tuple(entry for entry in self._saved.entries if entry < update.entry)
            if kept != self._saved.entries:
                self._save_entries(kept)

    def save(self) -> None:
        self._write(self._saved)

    def discard(self) -> None:
        self._write(None)

    def _save_entries(self, entries: tuple[int, ...]) -> None:
        self._saved = copy_with(self._saved, entries=entries)
        self.save()

    def _write(self, saved: SavedVolley | None) -> None:
        if isinstance(self._scene, Encounter):
            self._scene.save_volley(None if saved is None else saved.model_dump(mode="json"))
