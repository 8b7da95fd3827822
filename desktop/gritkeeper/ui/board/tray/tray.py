"""The tray makes pending actions from typed text and from chips. `HitController` previews and applies them."""

from functools import partial

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QStackedWidget, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import replace_word
from gritkeeper.domain.damage.words import quoted_if_reserved
from gritkeeper.pending.action_builder import ActionBuilder, Marks, UnknownDamageType
from gritkeeper.pending.entry_advice import hint_on_split
from gritkeeper.pending.entry_parser import VOLLEY_KEYWORD, AmbiguousName
from gritkeeper.pending.pending_action import (
    PendingAbility,
    PendingAction,
    PendingHit,
    PendingVolley,
)
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.attack_chips import AttackChips, volley_caption
from gritkeeper.ui.board.tray.chips import CHIP_HEIGHT, Chip, ChipRow, ConditionChip, NumberChip
from gritkeeper.ui.board.tray.entry_field import EntryField
from gritkeeper.ui.board.tray.hit_chance import HitChances
from gritkeeper.ui.board.tray.marks_bar import MarksBar
from gritkeeper.ui.board.tray.name_picker import NamePicker
from gritkeeper.ui.board.tray.typed_entry import TypedEntry
from gritkeeper.ui.forms.vocabulary import UnknownWordPrompt, Vocabulary
from gritkeeper.ui.widgets.controls import MenuButton, button, temporary_menu
from gritkeeper.ui.widgets.labels import ElidedLabel, label, set_style_property, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.painting import text_width
from gritkeeper.ui.widgets.theme import font

_NUMBER_CHIPS = 12
_CHIPS_PAGE, _MESSAGE_PAGE = 0, 1
_IDLE_HINTS = ("Type, or drag a chip onto a row", "Type or drag")
_ROOM_FOR_ENTRY = 340  # for the field, its chip and the margins


def _pop_up_above(menu: QMenu, widget: QWidget) -> None:
    menu.setActiveAction(next((item for item in menu.actions() if item.isEnabled()), menu.actions()[0]))
    menu.popup(widget.mapToGlobal(QPoint(0, -menu.sizeHint().height())))


class Tray(QFrame):
    preview_changed = Signal(object, object)  # the pending action and its targets, while the GM types
    preview_ended = Signal()
    entered = Signal(object, object)  # the pending action and its targets
    log_entry_entered = Signal(object)  # the command for a plain roll or a note
    dice_menu_opening = Signal(object)  # the QMenu, to be filled

    def __init__(self, scene: Scene, table: CombatantTable) -> None:
        super().__init__()
        self.setObjectName("tray")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._scene, self._table = scene, table
        self.builder = ActionBuilder(scene)
        self._entry = TypedEntry(scene, self.builder, table)
        self._was_previewing = False
        self.hit_chances = HitChances(self, scene, self.builder)
        self._build_widgets()
        self.attacks.attack_chosen.connect(self.type_attack)
        self.attacks.group_chosen.connect(self._volley_group)
        self.name_picker.clicked.connect(self._on_enter)
        self.field.textChanged.connect(self._on_text_changed)
        self.field.focus_changed.connect(lambda: self.parse_entry(strict=self._is_querying_type))
        self.field.entered.connect(self._on_enter)
        self.field.cancelled.connect(self.cancel_entry)
        self.field.arrow_pressed.connect(self._on_arrow)
        self.field.tab_pressed.connect(self._on_tab)
        self.marks.changed.connect(self.refresh)
        self.type_prompt.answered.connect(self._respell)
        self.refresh()

    def _build_widgets(self) -> None:
        builder = self.builder
        self.field = EntryField()
        self.field.setMaximumSize(270, CHIP_HEIGHT)
        self.field.setMinimumSize(130, CHIP_HEIGHT)
        self.typed_chip = Chip("", self._pick_up_typed, self.field.setFocus, "Drag onto a row")
        self.note = ElidedLabel("muted", 12)
        self.use_explosions = button("", self._mark_explosions, "link", "Count these explosions for the next hit")
        self.marks = MarksBar(self._scene, builder)
        self.numbers = [
            NumberChip(text, partial(builder.build_amount, text), partial(self.begin_typing, text), "Drag onto a row")
            for text in map(str, range(1, _NUMBER_CHIPS + 1))
        ]
        chip = Chip("", lambda: builder.build_volley(builder.volley_attackers(builder.selected)), self._volley_selected)
        self.volley_chip = with_key_hints(chip, "The selected combatants attack one after another{volley}")
        self.volley_chip.setParent(self)  # the inspector lays it out, because here it would crowd the attacks
        self.type_prompt = UnknownWordPrompt(Vocabulary(self._scene))  # asks about an unknown damage type
        self.attacks = AttackChips(self._scene, builder, self.hit_chances, self.show_attacks_menu)
        self.conditions = ChipRow()
        toggle = button("Conditions", self.refresh_condition_chips)
        self.conditions_toggle = with_key_hints(toggle, "Conditions to drag{conditions}")
        self.conditions_toggle.setCheckable(True)
        self.dice_menu = MenuButton(self.dice_menu_opening.emit, "Roll dice that hurt nobody, or make a check")
        self.dice_menu.setText("Dice")
        self.message = label("", "harm", font(13), wrap=True)
        self.name_picker = NamePicker(self._table.rows)
        chips = hbox(
            hbox(*self.numbers, gap=4), self.marks.type_menu, self.attacks, self.dice_menu, self.conditions_toggle
        )
        self._lower_row = QStackedWidget()
        self._lower_row.setFixedHeight(CHIP_HEIGHT)
        for page in (container(chips), container(hbox(self.message, self.name_picker)), self.type_prompt):
            self._lower_row.addWidget(page)
        upper_row = hbox(Stretch(self.field, 100), self.typed_chip, self.use_explosions, Stretch(self.note), self.marks)
        self.setLayout(vbox(self.conditions, upper_row, self._lower_row, gap=7, margins=(14, 9)))
        self.conditions.hide()

    @property
    def can_volley(self) -> bool:
        builder, selected = self.builder, self._table.selected()
        return bool(builder.attacks or builder.volley_attackers(selected) or builder.active_volley_attackers)

    @property
    def _is_querying_type(self) -> bool:
        return self._lower_row.currentWidget() is self.type_prompt

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.marks.fit_to(self.width() - _ROOM_FOR_ENTRY)
        if not self.field.text():
            self._set_note(self._idle_hint)

    def begin_typing(self, text: str) -> None:
        self.field.setFocus()
        self.field.setText(text)

    def begin_volley(self) -> None:
        self.begin_typing(f"{VOLLEY_KEYWORD} @")

    def _volley_selected(self) -> None:
        self.builder.select(self._table.selected())
        self.begin_volley()

    def _volley_group(self, group: list[int]) -> None:
        self._table.select(group)
        self._volley_selected()

    def type_attack(self, by: int, attack: Attack) -> None:
        if by != self.builder.attacker:
            self.builder.marks.overrides["by"] = by
        self.builder.marks.picked_attack = attack
        self.begin_typing(attack.name)
        self.refresh()

    def show_marks_menu(self) -> None:
        menu = temporary_menu(self)
        self.marks.fill_marks_menu(menu)
        _pop_up_above(menu, self.marks)

    def show_attacks_menu(self) -> None:
        menu = temporary_menu(self)
        self.attacks.fill_menu(menu)
        _pop_up_above(menu, self.attacks)

    def reset_after_hit(self, typed: bool) -> None:
        """Clear the marks. After a drag, an attack or a volley leaves the field; an amount stays, and is rerolled."""
        if typed:
            self.field.clear()
        self.builder.marks = Marks()
        self._table.rows.set_halved(frozenset())
        pending = self._entry.pending
        if isinstance(pending, PendingVolley | PendingAbility) or (isinstance(pending, PendingHit) and pending.attack):
            self.field.clear()
        self.refresh()

    def cancel_entry(self) -> None:
        self._table.setFocus()
        self.field.clear()
        self.builder.marks = Marks(seed=self.builder.marks.seed)
        self.refresh()

    def refresh(self) -> None:
        self.marks.refresh()
        self.setEnabled(not self._scene.fight.turn.ended)
        self.attacks.refresh()
        colour = "health" if self.builder.marks.heal or self.builder.marks.temp else "text"
        for chip in self.numbers:
            if chip.colour != colour:
                chip.colour = colour
                chip.update()
        self.parse_entry()

    def refresh_condition_chips(self) -> None:
        kinds, chips = self.builder.condition_kinds if self.conditions_toggle.isChecked() else {}, []
        for name, kind in kinds.items():
            chip = ConditionChip(name, partial(self.builder.build_condition, name), partial(self.begin_typing, name))
            chip.chip_style = "reminder" if kind.tick is None else "tick"
            chips.append(chip)
        self.conditions.fill(chips)
        self.conditions.setVisible(bool(chips))

    def parse_entry(self, strict: bool = False, whole_group: bool = False) -> None:
        """Parse the field and preview its action. A refusal shows as an error only if `strict`, as it is on Enter."""
        builder, table = self.builder, self._table
        builder.halved_targets = table.rows.halved
        if builder.selected != (selected := table.selected()):
            builder.select(selected)
        self.hit_chances.set_target(table.current())
        volley_attackers = builder.volley_attackers(builder.selected)
        self.volley_chip.setVisible(bool(volley_attackers))
        if volley_attackers:
            self.volley_chip.set_caption(volley_caption(volley_attackers))
        self._entry.read(self.field.text(), self.name_picker.picked, strict, whole_group)
        self._show_pending()
        self._show_refusal(strict)
        is_previewing = bool(self._entry.pending and self._entry.targets and self.field.is_typing)
        if is_previewing:
            self.preview_changed.emit(self._entry.pending, self._entry.targets)
        elif self._was_previewing:
            self.preview_ended.emit()
        self._was_previewing = is_previewing

    def _show_pending(self) -> None:
        pending = self._entry.pending
        self.typed_chip.setVisible(pending is not None)
        if pending:
            self.typed_chip.colour = pending.colour
            self.typed_chip.set_caption(pending.caption)
        roll = pending.roll if isinstance(pending, PendingHit) else None
        self.field.captures_tab = isinstance(pending, PendingHit) and pending.lacks_type
        notes = [f"rolled {roll.faces}"] if roll and roll.faces else []
        if self._entry.targets_one_of_group and self.field.is_typing:
            notes.append("Shift+Enter: all")
        if self.field.captures_tab and self.field.is_typing and not notes:
            notes.append("Tab: type")
        self._set_note(" ".join(notes) if self.field.text() else self._idle_hint)
        mark = self.marks.explosions_input
        has_unmarked = roll and roll.explosions and mark and self.builder.marks.inputs.get(mark) != roll.explosions
        self.use_explosions.setVisible(bool(has_unmarked))
        self.use_explosions.setText(f"exploded {roll.explosions}×" if roll else "")

    @property
    def _idle_hint(self) -> str:
        room = self.width() - self.field.maximumWidth() - self.marks.sizeHint().width() - 50
        return next((hint for hint in _IDLE_HINTS if text_width(hint, 12) <= room), "")

    def _set_note(self, text: str) -> None:
        if text != self.note.text():
            self.note.setText(text)
            self.note.setToolTip(tooltip(text))

    def _show_refusal(self, strict: bool) -> None:
        refusal = self._entry.refusal
        ambiguity = refusal if isinstance(refusal, AmbiguousName) else None
        self.name_picker.show_matches(ambiguity, self.field.is_typing)
        matches = self.name_picker.matches
        is_error = bool(refusal and strict and not (matches or ambiguity))
        set_style_property(self.field, "wrong", is_error)
        hint = self._entry.log_entry.hint if self._entry.log_entry else ""
        if self.field.is_typing and not refusal and isinstance(self._entry.pending, PendingHit):
            hint = hint_on_split(self._entry.pending)
        self._lower_row.setCurrentIndex(_MESSAGE_PAGE if is_error or matches or hint else _CHIPS_PAGE)
        if is_error and isinstance(refusal, UnknownDamageType):
            self.type_prompt.ask(refusal.word, refusal.is_a_name)
            self._lower_row.setCurrentWidget(self.type_prompt)
            self.field.captures_tab = True
            self._set_note("Enter: use it. Tab: add it" if self.type_prompt.suggestion else "Tab: add it")
        elif is_error or matches:
            self.message.setWordWrap(is_error)
            self.message.setText(f"Which of {len(matches)}? ↓ picks" if matches else str(refusal))
            set_style_property(self.message, "tint", "guard" if matches else "harm")
        elif hint:
            self.message.setWordWrap(True)
            self.message.setText(hint)
            set_style_property(self.message, "tint", "guard")
        elif refusal:
            self._set_note(str(refusal))

    def _on_text_changed(self) -> None:
        self.name_picker.picked.clear()
        self.parse_entry()

    def _on_arrow(self, step: int) -> None:
        if self.name_picker.matches:
            self.name_picker.step(step)
            self.parse_entry()
        elif self._table.rows.row_keys:
            self._table.select_adjacent(step)

    def _on_tab(self, step: int) -> None:
        if self._is_querying_type:
            self.type_prompt.keep_button.setFocus()
            return
        types = self.builder.selectable_types
        index = types.index(self.builder.damage_type) if self.builder.damage_type in types else 0
        if len(self.builder.possible_types) > 1:  # none is chosen yet, so Tab starts at the first
            index = -1 if step > 0 else 0
        self.marks.override("type", types[(index + step) % len(types)])

    def _on_enter(self, with_shift: bool = False) -> None:
        if self._is_querying_type and self.type_prompt.suggestion:
            self.type_prompt.use_button.click()
            return
        self.parse_entry(strict=True, whole_group=with_shift)
        pending, targets = self._entry.pending, self._entry.targets  # moving the focus parses the entry again
        if entry := self._entry.log_entry:
            self._table.setFocus()
            self.field.clear()
            self.log_entry_entered.emit(entry.to_command(shown=with_shift))
        elif not self._entry.refusal:
            self._table.setFocus()
            if pending:
                self.entered.emit(pending, targets)

    def _respell(self, word: str, spelling: str) -> None:
        action_text, at_sign, target_text = self.field.text().partition("@")
        self.begin_typing(replace_word(action_text, word, quoted_if_reserved(spelling)) + at_sign + target_text)
        self.parse_entry()

    def _pick_up_typed(self) -> PendingAction:
        pending = self._entry.pending
        assert pending is not None
        self._table.setFocus()
        return pending

    def _mark_explosions(self) -> None:
        if self.marks.explosions_input and isinstance(self._entry.pending, PendingHit) and self._entry.pending.roll:
            self.marks.set_input(self.marks.explosions_input, self._entry.pending.roll.explosions)
