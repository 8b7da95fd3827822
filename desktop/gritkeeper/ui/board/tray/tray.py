"""The tray makes pending actions from typed text and from chips. `HitController` previews and applies them."""

from functools import partial

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QStackedWidget, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import replace_word
from gritkeeper.domain.damage.notation import without_types
from gritkeeper.domain.damage.words import quoted_if_reserved
from gritkeeper.domain.fight.state import is_group_key
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.action_builder import ActionBuilder, Marks, UnknownDamageType
from gritkeeper.pending.entry_advice import hint_on_split
from gritkeeper.pending.entry_parser import VOLLEY_KEYWORD, AmbiguousName, parse_action, parse_targets, split_entry
from gritkeeper.pending.log_entry import LogNote, PlainRoll, parse_log_entry
from gritkeeper.pending.pending_action import (
    PendingAbility,
    PendingAction,
    PendingCondition,
    PendingHit,
    PendingVolley,
    fixed_targets,
    for_target_rows,
)
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.chips import CHIP_HEIGHT, Chip, ChipRow, ConditionChip, NumberChip
from gritkeeper.ui.board.tray.entry_field import EntryField
from gritkeeper.ui.board.tray.hit_chance import NO_CHANCE, HitChances
from gritkeeper.ui.board.tray.marks_bar import MarksBar
from gritkeeper.ui.board.tray.name_picker import NamePicker
from gritkeeper.ui.forms.vocabulary import UnknownWordPrompt, Vocabulary
from gritkeeper.ui.widgets.controls import MenuButton, button, button_text, temporary_menu
from gritkeeper.ui.widgets.labels import ElidedLabel, label, set_style_property, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.painting import text_width
from gritkeeper.ui.widgets.theme import font

_NUMBER_CHIPS, _HIT_CHANCE_WIDTH = 12, 62
_CHIPS_PAGE, _MESSAGE_PAGE = 0, 1
_IDLE_HINTS = ("Type, or drag a chip onto a row", "Type or drag")
_ROOM_FOR_ENTRY = 340  # for the field, its chip and the margins


def _volley_caption(attackers: list[int]) -> str:
    return "Both attack" if len(attackers) == 2 else f"All {len(attackers)} attack"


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
        # These five are what `parse_entry` made of the field's text.
        self._pending: PendingAction | None = None
        self._log_entry: PlainRoll | LogNote | None = None
        self._targets: tuple[int, ...] = ()
        self._refusal: Refusal | None = None
        self._targets_one_of_group = False
        self._attack_chips_key: object = None  # the attack chips are rebuilt only when this changes
        self._was_previewing = False
        self._build_widgets()
        self.hit_chances = HitChances(self, scene, self.builder)
        self.hit_chances.changed.connect(self._show_chances)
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
        self.attacks, self.conditions = ChipRow(show_all=self.show_attacks_menu), ChipRow()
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

    def make_attack_chip(self, by: int, attack: Attack, caption: str, with_note: bool = False) -> Chip:
        profile = self._scene.fight.profiles[by]
        note = "heals" if attack.heals else self._scene.ruleset_of(by).display.attack_note(profile, attack)
        note = "" if attack.only_grants or attack.gives_temp else note
        tip = join_nonempty(" · ", attack.name, attack.formula, note, attack.condition)
        caption = attack.name if attack.is_harmless or attack.only_grants else caption
        caption += f" × {attack.times}" if attack.times > 1 else ""
        make_action = partial(self.builder.build_attack, by, attack)
        chip = Chip(caption, make_action, partial(self.type_attack, by, attack), tip)
        chip.captions = (caption, attack.name)
        chip.colour = "health" if attack.heals or attack.only_grants else "text"
        if with_note:
            chip.set_note(join_nonempty(" · ", note, attack.condition))
        else:
            chip.min_text_width = _HIT_CHANCE_WIDTH
        return chip

    def _make_group_chip(self, group: list[int]) -> Chip:
        def on_click() -> None:
            self._table.select(group)
            self._volley_selected()

        chip = Chip(_volley_caption(group), partial(self.builder.build_volley, group), on_click)
        return with_key_hints(chip, "The group's members attack one after another{volley}")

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
        menu, by = temporary_menu(self), self.builder.attacker
        name = "" if by is None else button_text(self._scene.fight.profiles[by].name, 260)
        if self.builder.attacks:
            menu.addAction(f"{name} attacks with").setEnabled(False)
        for number, attack in enumerate(self.builder.attacks, 1):
            key = f"&{number}" if number < 10 else str(number)
            text = button_text(f"{attack.name}, {attack.formula}")
            menu.addAction(f"{key}  {text}", partial(self.type_attack, by or 0, attack))
        if menu.isEmpty():
            menu.addAction(f"{name or 'The attacker'} has no attacks").setEnabled(False)
        _pop_up_above(menu, self.attacks)

    def reset_after_hit(self, typed: bool) -> None:
        """Clear the marks. After a drag, an attack or a volley leaves the field; an amount stays, and is rerolled."""
        if typed:
            self.field.clear()
        self.builder.marks = Marks()
        self._table.rows.set_halved(frozenset())
        pending = self._pending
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
        by, attacks, group = self.builder.attacker, self.builder.attacks, self.builder.active_volley_attackers
        if self._attack_chips_key != (by, attacks, group):
            self._attack_chips_key = (by, attacks, group)
            captioned = ((attack, f"{attack.name} {without_types(attack.formula)}") for attack in attacks)
            chips = [self.make_attack_chip(by or 0, attack, caption) for attack, caption in captioned]
            self.attacks.fill([*chips, self._make_group_chip(group)] if by in group else chips)
        colour = "health" if self.builder.marks.heal or self.builder.marks.temp else "text"
        for chip in self.numbers:
            if chip.colour != colour:
                chip.colour = colour
                chip.update()
        self.parse_entry()

    def _show_chances(self) -> None:
        chips = (chip for chip in self.attacks.chips if isinstance(chip, Chip))
        for chip, attack in zip(chips, self.builder.attacks, strict=False):
            texts = NO_CHANCE if chip.isHidden() else self.hit_chances.texts_for(self.builder.attacker, attack)
            chip.set_small_print(*texts or (" " if chip.small_print else "", ""))  # a space keeps the caption in place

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
        action_text, target_text = split_entry(builder, self.field.text())
        self._pending, self._targets, self._refusal, self._targets_one_of_group = None, (), None, False
        builder.halved_targets = table.rows.halved
        if builder.selected != (selected := table.selected()):
            builder.select(selected)
        self.hit_chances.set_target(table.current())
        volley_attackers = builder.volley_attackers(builder.selected)
        self.volley_chip.setVisible(bool(volley_attackers))
        if volley_attackers:
            self.volley_chip.set_caption(_volley_caption(volley_attackers))
        try:
            self._log_entry = None
            is_picked = builder.marks.picked_attack and action_text == builder.marks.picked_attack.name
            self._log_entry = None if is_picked else parse_log_entry(self.field.text())
            if not self._log_entry and (action_text or target_text is not None):
                self._parse_action_and_targets(action_text, target_text, whole_group)
            if self._pending and not self._targets and strict:
                raise Refusal("Select a row with ↑ or ↓, or name one after @.")
        except Refusal as refusal:
            self._refusal = refusal
        self._show_pending()
        self._show_refusal(strict)
        is_previewing = bool(self._pending and self._targets and self.field.is_typing)
        if is_previewing:
            self.preview_changed.emit(self._pending, self._targets)
        elif self._was_previewing:
            self.preview_ended.emit()
        self._was_previewing = is_previewing

    def _parse_action_and_targets(self, action_text: str, target_text: str | None, whole_group: bool) -> None:
        self._pending = parse_action(self.builder, action_text)
        if action_text.lower() == VOLLEY_KEYWORD and not target_text:
            raise Refusal("Name their target after @.")
        fight, picked, table = self._scene.fight, self.name_picker.picked, self._table
        row_keys = table.selected_keys() if target_text is None else parse_targets(fight, target_text, picked)
        self._pending = for_target_rows(self._pending, row_keys, whole_group)
        if fixed := fixed_targets(self._pending):
            self._targets = fixed
            return
        targets = table.rows.targets_for(row_keys, self._pending, whole_group)
        if row_keys and not targets:
            raise Refusal("A hazard has no health. Pick another target with ↑ or ↓, or name one after @.")
        if targets and isinstance(self._pending, PendingCondition) and self._pending.details.effect.modifiers:
            self._scene.preview(self._pending.to_command(self._scene, targets))  # it refuses a stat that they lack
        self._targets, self._targets_one_of_group = targets, len(targets) == 1 and is_group_key(row_keys[0])

    def _show_pending(self) -> None:
        pending = self._pending
        self.typed_chip.setVisible(pending is not None)
        if pending:
            self.typed_chip.colour = pending.colour
            self.typed_chip.set_caption(pending.caption)
        roll = pending.roll if isinstance(pending, PendingHit) else None
        self.field.captures_tab = isinstance(pending, PendingHit) and pending.lacks_type
        notes = [f"rolled {roll.faces}"] if roll and roll.faces else []
        if self._targets_one_of_group and self.field.is_typing:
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
        refusal = self._refusal
        ambiguity = refusal if isinstance(refusal, AmbiguousName) else None
        self.name_picker.show_matches(ambiguity, self.field.is_typing)
        matches = self.name_picker.matches
        is_error = bool(refusal and strict and not (matches or ambiguity))
        set_style_property(self.field, "wrong", is_error)
        hint = self._log_entry.hint if self._log_entry else ""
        if self.field.is_typing and not refusal and isinstance(self._pending, PendingHit):
            hint = hint_on_split(self._pending)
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
        pending, targets = self._pending, self._targets  # moving the focus parses the entry again
        if entry := self._log_entry:
            self._table.setFocus()
            self.field.clear()
            self.log_entry_entered.emit(entry.to_command(shown=with_shift))
        elif not self._refusal:
            self._table.setFocus()
            if pending:
                self.entered.emit(pending, targets)

    def _respell(self, word: str, spelling: str) -> None:
        action_text, at_sign, target_text = self.field.text().partition("@")
        self.begin_typing(replace_word(action_text, word, quoted_if_reserved(spelling)) + at_sign + target_text)
        self.parse_entry()

    def _pick_up_typed(self) -> PendingAction:
        pending = self._pending
        assert pending is not None
        self._table.setFocus()
        return pending

    def _mark_explosions(self) -> None:
        if self.marks.explosions_input and isinstance(self._pending, PendingHit) and self._pending.roll:
            self.marks.set_input(self.marks.explosions_input, self._pending.roll.explosions)
