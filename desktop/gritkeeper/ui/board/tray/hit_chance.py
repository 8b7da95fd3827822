"""Writes under each of the attacker's attacks its chance against the selected foe."""

from PySide6.QtCore import QObject, QTimer

from gritkeeper.campaign.scene import Scene
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.ui.board.tray.chips import Chip, Shelf

_WAIT_MS = 200  # so that it adds nothing to a hit, or to the start


class HitChanceLabels(QObject):
    def __init__(self, scene: Scene, hand: ActionBuilder, shelf: Shelf) -> None:
        super().__init__(shelf)
        self._scene, self._hand, self._shelf = scene, hand, shelf
        self._target: int | None = None
        self._asked: object = None
        self.due = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self.due.timeout.connect(self._show)

    def against(self, target: int | None) -> None:
        """A hit with a mark on it has no odds."""
        scene, hand, marks = self._scene, self._hand, self._hand.marks
        self._target = (
            None if marks.half or marks.heal or marks.direct or marks.inputs or hand.halved_targets else target
        )
        if (asked := (id(scene.fight), scene.done, id(scene.rulesets), hand.attacker, self._target)) != self._asked:
            self._asked = asked
            self.due.start()
            for chip in self._chips():
                chip.set_small_print(" " * bool(chip.small_print), "")

    def _chips(self) -> list[Chip]:
        return [chip for chip in self._shelf.chips if isinstance(chip, Chip)]

    def _show(self) -> None:
        fight, by, who = self._scene.fight, self._hand.attacker, self._target
        are_foes = by and who and fight.profiles[by].side.opposes(fight.profiles[who].side)
        for chip, attack in zip(self._chips(), self._hand.attacks, strict=False):
            if by and who and are_foes and not chip.isHidden():
                from gritkeeper.forecast.hit_chance import describe_hit_chances

                chip.set_small_print(*describe_hit_chances(fight, self._scene.rulesets, by, attack, who))
            else:
                chip.set_small_print("", "")
