"""Shows on each of the tray's attack chips its chance against the selected opponent."""

from PySide6.QtCore import QTimer

from gritkeeper.campaign.scene import Scene
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.ui.board.tray.chips import Chip, ChipRow

_DELAY_MS = 200  # so that working out the chances slows neither a hit nor the start


class HitChanceTimer(QTimer):
    def __init__(self, scene: Scene, builder: ActionBuilder, attack_row: ChipRow) -> None:
        super().__init__(attack_row, singleShot=True, interval=_DELAY_MS)
        self._scene, self._builder, self._attack_row = scene, builder, attack_row
        self._target: int | None = None
        self._last_inputs: object = None
        self.timeout.connect(self._show)

    def set_target(self, target: int | None) -> None:
        """Show the chances against the target shortly, unless the hit has a mark other than its attacker or type."""
        scene, builder, marks = self._scene, self._builder, self._builder.marks
        is_marked = marks.half or marks.heal or marks.temp or marks.direct or marks.inputs or builder.halved_targets
        self._target = None if is_marked else target
        inputs = (id(scene.fight), scene.done, id(scene.rulesets), builder.attacker, self._target)
        if inputs != self._last_inputs:
            self._last_inputs = inputs
            self.start()
            for chip in self._chips():
                chip.set_small_print(" " if chip.small_print else "", "")  # a space keeps the caption from jumping

    def _chips(self) -> list[Chip]:
        return [chip for chip in self._attack_row.chips if isinstance(chip, Chip)]

    def _show(self) -> None:
        fight, by, who = self._scene.fight, self._builder.attacker, self._target
        for chip, attack in zip(self._chips(), self._builder.attacks, strict=False):
            if (
                by
                and who
                and attack.is_offensive
                and fight.profiles[by].side.opposes(fight.profiles[who].side)
                and not chip.isHidden()
            ):
                from gritkeeper.forecast.hit_chance import describe_hit_chances  # late, for a quicker start

                chip.set_small_print(*describe_hit_chances(fight, self._scene.rulesets, by, attack, who))
            else:
                chip.set_small_print("", "")
