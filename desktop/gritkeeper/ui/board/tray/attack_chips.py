"""The tray's chips for the attacks of whoever is attacking, each with its chance against the selected combatant."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.notation import without_types
from gritkeeper.domain.names import join_nonempty
from gritkeeper.pending.action_builder import ActionBuilder
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.board.tray.chips import Chip, ChipRow
from gritkeeper.ui.board.tray.hit_chance import NO_CHANCE, HitChances
from gritkeeper.ui.widgets.controls import button_text

_HIT_CHANCE_WIDTH = 62


def volley_caption(attackers: list[int]) -> str:
    return "Both attack" if len(attackers) == 2 else f"All {len(attackers)} attack"


class AttackChips(ChipRow):
    attack_chosen = Signal(int, object)  # the attacker and the Attack
    group_chosen = Signal(object)  # the members of a group, for a volley

    def __init__(self, scene: Scene, builder: ActionBuilder, chances: HitChances, show_all: Callable[[], None]) -> None:
        super().__init__(show_all)
        self._scene, self._builder, self._chances = scene, builder, chances
        self._shown: object = None  # the chips are built again only when this changes
        chances.changed.connect(self._show_chances)

    def refresh(self) -> None:
        by, attacks, group = self._builder.attacker, self._builder.attacks, self._builder.active_volley_attackers
        if self._shown != (by, attacks, group):
            self._shown = (by, attacks, group)
            chips = [self._attack_chip(by or 0, attack) for attack in attacks]
            self.fill([*chips, self._group_chip(group)] if by in group else chips)

    def _attack_chip(self, by: int, attack: Attack) -> Chip:
        profile = self._scene.fight.profiles[by]
        note = "heals" if attack.heals else self._scene.ruleset_of(by).display.attack_note(profile, attack)
        note = "" if attack.only_grants or attack.gives_temp else note
        tip = join_nonempty(" · ", attack.name, attack.formula, note, attack.condition)
        has_amount = not (attack.is_harmless or attack.only_grants)
        caption = f"{attack.name} {without_types(attack.formula)}" if has_amount else attack.name
        caption += f" × {attack.times}" if attack.times > 1 else ""
        make_action = partial(self._builder.build_attack, by, attack)
        chip = Chip(caption, make_action, partial(self.attack_chosen.emit, by, attack), tip)
        chip.captions = (caption, attack.name)
        chip.colour = "health" if attack.heals or attack.only_grants else "text"
        chip.min_text_width = _HIT_CHANCE_WIDTH
        return chip

    def _group_chip(self, group: list[int]) -> Chip:
        make_action = partial(self._builder.build_volley, group)
        chip = Chip(volley_caption(group), make_action, partial(self.group_chosen.emit, group))
        return with_key_hints(chip, "The group's members attack one after another{volley}")

    def _show_chances(self) -> None:
        chips = (chip for chip in self.chips if isinstance(chip, Chip))
        for chip, attack in zip(chips, self._builder.attacks, strict=False):
            texts = NO_CHANCE if chip.isHidden() else self._chances.texts_for(self._builder.attacker, attack)
            chip.set_small_print(*texts or (" " if chip.small_print else "", ""))  # a space keeps the caption in place

    def fill_menu(self, menu: QMenu) -> None:
        """List every attack, including those whose chips have no room."""
        by, attacks = self._builder.attacker, self._builder.attacks
        name = "" if by is None else button_text(self._scene.fight.profiles[by].name, 260)
        if attacks:
            menu.addAction(f"{name} attacks with").setEnabled(False)
        for number, attack in enumerate(attacks, 1):
            key = f"&{number}" if number < 10 else str(number)
            text = button_text(f"{attack.name}, {attack.formula}")
            menu.addAction(f"{key}  {text}", partial(self.attack_chosen.emit, by or 0, attack))
        if menu.isEmpty():
            menu.addAction(f"{name or 'The attacker'} has no attacks").setEnabled(False)
