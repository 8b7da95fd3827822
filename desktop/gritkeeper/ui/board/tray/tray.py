"""Where hits come from: typed text, number chips, the attacker's attacks, conditions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QStackedWidget, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.damage.hit import replace_word
from gritkeeper.domain.damage.notation import without_types
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.action_builder import ActionBuilder, Marks, UnknownDamageType
from gritkeeper.pending.entry_parser import VOLLEY_KEYWORD, AmbiguousName, parse_action, parse_targets, split_entry
from gritkeeper.pending.pending_action import PendingAction, PendingHit, PendingVolley, for_target_rows
from gritkeeper.ui.actions.key_hints import with_key_hints
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.chips import HEIGHT, Chip, ConditionChip, NumberChip, Shelf
from gritkeeper.ui.board.tray.entry_field import EntryField
from gritkeeper.ui.board.tray.hit_chance import HitChanceLabels
from gritkeeper.ui.board.tray.marks_bar import MarksBar
from gritkeeper.ui.board.tray.name_picker import NamePicker
from gritkeeper.ui.forms.vocabulary import Vocabulary, WordQuery
from gritkeeper.ui.widgets.basic import (
    OneLine,
    button,
    container,
    hbox,
    label,
    literal,
    passing_menu,
    restyle,
    tooltip,
    vbox,
)
from gritkeeper.ui.widgets.theme import font

_NUMBERS, _ROOM_FOR_ODDS = 12, 62


def _all_attack(several: list[int]) -> str:
    return "Both attack" if len(several) == 2 else f"All {len(several)} attack"


class Tray(QFrame):
    aimed = Signal(object, object)  # cargo and targets, while the GM types
    withdrawn = Signal()
    entered = Signal(object, object)

    def __init__(self, scene: Scene, table: CombatantTable) -> None:
        super().__init__()
        self.setObjectName("tray")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._scene, self._table = scene, table
        self.hand = ActionBuilder(scene)
        self._cargo: PendingAction | None = None
        self._targets: tuple[int, ...] = ()
        self._trouble: Refusal | None = None
        self._stocked: object = None
        self._was_aiming = self._in_a_group = False
        self._build()
        self.odds = HitChanceLabels(scene, self.hand, self.attacks)
        self.candidates.clicked.connect(self._enter)
        self.field.textChanged.connect(self._retyped)
        self.field.focus_moved.connect(lambda: self.read(insist=self._lower.currentWidget() is self.query))
        self.field.entered.connect(self._enter)
        self.field.cancelled.connect(self.put_down)
        self.field.stepped.connect(self._step)
        self.field.retyped.connect(self._next_type)
        self.marks.changed.connect(self.refresh)
        self.query.settled.connect(self._respell)
        self.refresh()

    def _build(self) -> None:
        self.field = EntryField()
        self.field.setMaximumSize(210, HEIGHT)
        self.field.setMinimumSize(130, HEIGHT)
        self.chip = Chip("", self._pick_up_typed, self.field.setFocus, "Drag onto a row")
        self.note = OneLine("muted", 12)
        self.use_explosions = button("", self._mark_explosions, "link", "Count these explosions for the next hit")
        self.marks = MarksBar(self._scene, self.hand)
        self.numbers = [
            NumberChip(text, partial(self.hand.build_amount, text), partial(self.begin_typing, text), "Drag onto a row")
            for text in map(str, range(1, _NUMBERS + 1))
        ]
        chip = Chip(
            "", lambda: self.hand.build_volley(self.hand.volley_attackers(self.hand.selected)), self._volley_of_selected
        )
        self.volley = with_key_hints(chip, "The selected combatants attack one after another{volley}")
        self.volley.setParent(self)  # until the inspector takes it: here it would push the attacks aside
        self.query = WordQuery(Vocabulary(self._scene))
        self.attacks = Shelf(more=self.offer_attacks)
        self.conditions = Shelf()
        self.shelf_toggle = with_key_hints(
            button("Conditions", self.stock_conditions), "Conditions to drag{conditions}"
        )
        self.shelf_toggle.setCheckable(True)
        self.message = label("", "harm", font(13), wrap=True)
        self.candidates = NamePicker(self._table.rows)
        chips = hbox(hbox(*self.numbers, gap=4), self.marks.type_menu, self.attacks, self.shelf_toggle)
        self._lower = QStackedWidget()
        self._lower.setFixedHeight(HEIGHT)
        self._lower.addWidget(container(chips))
        self._lower.addWidget(container(hbox(self.message, self.candidates)))
        self._lower.addWidget(self.query)
        upper = hbox(self.field, self.chip, self.use_explosions, self.note, self.marks)
        upper.setStretchFactor(self.field, 100)
        upper.setStretchFactor(self.note, 1)
        self.setLayout(vbox(self.conditions, upper, self._lower, gap=7, margins=(14, 9)))
        self.conditions.hide()

    def attack_chip(self, by: int, attack: Attack, caption: str, with_note: bool = False) -> Chip:
        profile = self._scene.fight.profiles[by]
        note = "heals" if attack.heals else self._scene.ruleset_of(by).display.attack_note(profile, attack)
        tip = " · ".join(filter(None, (attack.name, attack.formula, note, attack.condition)))
        caption = attack.name if attack.is_harmless else caption
        chip = Chip(caption, partial(self.hand.build_attack, by, attack), partial(self.arm, by, attack), tip)
        chip.captions = (caption, attack.name)
        if attack.heals:
            chip.colour = "health"
        if with_note:
            chip.set_note(" · ".join(filter(None, (note, attack.condition))))
        else:
            chip.least_width = _ROOM_FOR_ODDS
        return chip

    def _group_chip(self, group: list[int]) -> Chip:
        def load() -> None:
            self._table.select(group)
            self._volley_of_selected()

        chip = Chip(_all_attack(group), partial(self.hand.build_volley, group), load)
        return with_key_hints(chip, "The group's members attack one after another{volley}")

    @property
    def can_volley(self) -> bool:
        return bool(
            self.hand.attacks or self.hand.volley_attackers(self._table.selected()) or self.hand.active_volley_attackers
        )

    def begin_typing(self, text: str) -> None:
        self.field.setFocus()
        self.field.setText(text)

    def begin_volley(self) -> None:
        self.begin_typing(f"{VOLLEY_KEYWORD} @")

    def _volley_of_selected(self) -> None:
        self.hand.select(self._table.selected())
        self.begin_volley()

    def offer_marks(self) -> None:
        self._pop_up(self.marks, self.marks.offer_all)

    def _pop_up(self, over: QWidget, fill: Callable[[QMenu], None]) -> None:
        menu = passing_menu(self)
        fill(menu)
        menu.setActiveAction(next((item for item in menu.actions() if item.isEnabled()), menu.actions()[0]))
        menu.popup(over.mapToGlobal(QPoint(0, -menu.sizeHint().height())))

    def arm(self, by: int, attack: Attack) -> None:
        if by != self.hand.attacker:
            self.hand.marks.overrides["by"] = by
        self.hand.marks.picked_attack = attack
        self.begin_typing(attack.name)
        self.refresh()

    def offer_attacks(self) -> None:
        self._pop_up(self.attacks, self._list_attacks)

    def _list_attacks(self, menu: QMenu) -> None:
        by = self.hand.attacker
        for number, attack in enumerate(self.hand.attacks, 1):
            text = f"{'&' * (number < 10)}{number}  {literal(f'{attack.name}, {attack.formula}')}"
            menu.addAction(text, partial(self.arm, by or 0, attack))
        if menu.isEmpty():
            menu.addAction("The attacker has no attacks").setEnabled(False)

    def spend(self) -> None:
        """After a hit: the marks are cleared, and typed dice are rolled afresh for the next drag."""
        self.hand.marks = Marks()
        self._table.rows.set_halved(frozenset())
        if isinstance(self._cargo, PendingVolley) or (isinstance(self._cargo, PendingHit) and self._cargo.attack):
            self.field.clear()
        self.refresh()

    def put_down(self) -> None:
        self._table.setFocus()
        self.field.clear()
        self.hand.marks = Marks(seed=self.hand.marks.seed)
        self.refresh()

    def refresh(self) -> None:
        self.marks.refresh()
        self.setEnabled(not self._scene.fight.turn.ended)
        by, attacks, group = self.hand.attacker, self.hand.attacks, self.hand.active_volley_attackers
        if self._stocked != (by, attacks, group):
            self._stocked = (by, attacks, group)
            chips = [self.attack_chip(by or 0, each, f"{each.name} {without_types(each.formula)}") for each in attacks]
            self.attacks.fill([*chips, *([self._group_chip(group)] if by in group else [])])
        colour = "health" if self.hand.marks.heal else "text"
        for chip in self.numbers:
            if chip.colour != colour:
                chip.colour = colour
                chip.update()
        self.read()

    def _retyped(self) -> None:
        self.candidates.picked.clear()
        self.read()

    def read(self, insist: bool = False, whole: bool = False) -> None:
        """Reads the field afresh. A half-typed entry is no error yet, so it is only called one on Enter."""
        what, whom = split_entry(self.hand, self.field.text())
        self._cargo, self._targets, self._trouble, self._in_a_group = None, (), None, False
        self.hand.halved_targets = self._table.rows.halved
        if self.hand.selected != (selected := self._table.selected()):
            self.hand.select(selected)
        self.odds.against(self._table.current())
        self.volley.setVisible(bool(volleyers := self.hand.volley_attackers(self.hand.selected)))
        if volleyers:
            self.volley.set_caption(_all_attack(volleyers))
        try:
            if what or whom is not None:
                self._cargo = parse_action(self.hand, what)
                if what.lower() == VOLLEY_KEYWORD and not whom:
                    raise Refusal("Name their target after @.")
                keys = (
                    self._table.keys()
                    if whom is None
                    else parse_targets(self._scene.fight, whom, self.candidates.picked)
                )
                self._cargo = for_target_rows(self._cargo, keys, whole)
                self._targets = self._table.rows.aimed_at(keys, self._cargo, whole)
                self._in_a_group = len(self._targets) == 1 and keys[0] < 0
            if self._cargo and not self._targets and insist:
                raise Refusal("Select a row with ↑ or ↓, or name one after @.")
        except Refusal as trouble:
            self._trouble = trouble
        self._show_cargo()
        self._show_trouble(insist)
        aiming = bool(self._cargo and self._targets and self.field.is_typing)
        if aiming:
            self.aimed.emit(self._cargo, self._targets)
        elif self._was_aiming:
            self.withdrawn.emit()
        self._was_aiming = aiming

    def _show_cargo(self) -> None:
        pending = self._cargo
        self.chip.setVisible(pending is not None)
        if pending:
            self.chip.colour = pending.colour
            self.chip.set_caption(pending.caption)
        roll = pending.roll if isinstance(pending, PendingHit) else None
        self.field.takes_tab = isinstance(pending, PendingHit) and pending.is_bare
        notes = [f"rolled {roll.faces}"] if roll and roll.faces else []
        if self._in_a_group and self.field.is_typing:
            notes.append("Shift+Enter: all")
        if self.field.takes_tab and self.field.is_typing and not notes:
            notes.append("Tab: type")
        self._note(" ".join(notes) if self.field.text() else "Type, or drag a chip onto a row")
        mark = self.marks.explosion_mark()
        unused = roll and roll.explosions and mark and self.hand.marks.inputs.get(mark[0]) != roll.explosions
        self.use_explosions.setVisible(bool(unused))
        self.use_explosions.setText(f"exploded {roll.explosions}×" if roll else "")

    def _note(self, text: str) -> None:
        if text != self.note.text():
            self.note.setText(text)
            self.note.setToolTip(tooltip(text))

    def _show_trouble(self, insist: bool) -> None:
        trouble = self._trouble
        self.candidates.offer(trouble if isinstance(trouble, AmbiguousName) else None, self.field.is_typing)
        listed = self.candidates.listed
        wrong = bool(trouble and insist and not (listed or isinstance(trouble, AmbiguousName)))
        restyle(self.field, "wrong", wrong)
        self._lower.setCurrentIndex(int(wrong or bool(listed)))
        if wrong and isinstance(trouble, UnknownDamageType):
            self.query.ask(trouble.word)
            self._lower.setCurrentWidget(self.query)
            self.field.takes_tab = True
            self._note("Enter: use it. " * bool(self.query.likely) + "Tab: add it")
        elif listed or wrong:
            self.message.setWordWrap(wrong)
            self.message.setText(f"Which of {len(listed)}? ↓ picks" if listed else str(trouble))
            restyle(self.message, "tint", "guard" if listed else "harm")
        elif trouble:
            self._note(str(trouble))

    def _step(self, by: int) -> None:
        if self.candidates.listed:
            self.candidates.step(by)
            self.read()
        elif self._table.rows.lineup:
            self._table.step(by)

    def _next_type(self, by: int) -> None:
        if self._lower.currentWidget() is self.query:
            self.query.add.setFocus()
            return
        types = self.hand.selectable_types
        now = types.index(self.hand.damage_type) if self.hand.damage_type in types else 0
        if len(self.hand.possible_types) > 1:  # none is chosen yet, so Tab starts at the first
            now = -1 if by > 0 else 0
        self.marks.choose("type", types[(now + by) % len(types)])

    def _respell(self, word: str, spelling: str) -> None:
        """The hit is then previewed, and waits for Enter."""
        what, at, whom = self.field.text().partition("@")
        self.begin_typing(replace_word(what, word, spelling) + at + whom)
        self.read()

    def _enter(self, whole: bool = False) -> None:
        if self._lower.currentWidget() is self.query and self.query.likely:
            self.query.take.click()
            return
        self.read(insist=True, whole=whole)
        pending, targets = self._cargo, self._targets
        if not self._trouble:
            self._table.setFocus()
            if pending:
                self.entered.emit(pending, targets)

    def _pick_up_typed(self) -> PendingAction:
        pending = self._cargo
        assert pending is not None
        self._table.setFocus()
        return pending

    def _mark_explosions(self) -> None:
        mark = self.marks.explosion_mark()
        if mark and isinstance(self._cargo, PendingHit) and self._cargo.roll:
            self.marks.set_input(mark[0], self._cargo.roll.explosions)

    def stock_conditions(self) -> None:
        chips = []
        for name, kind in self.hand.condition_kinds.items() if self.shelf_toggle.isChecked() else ():
            chip = ConditionChip(name, partial(self.hand.build_condition, name), partial(self.begin_typing, name))
            chip.look = "reminder" if kind.tick is None else "tick"
            chips.append(chip)
        self.conditions.fill(chips)
        self.conditions.setVisible(bool(chips))
