"""The strip under the table. It shows an offer, or else a paused volley, or else the active combatant's actions."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QWidget

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.damage.receipt import NOTE_ACTION, LogLine, Offer
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.parts.display import QuickAction
from gritkeeper.domain.views.emphasis import without_marks
from gritkeeper.pending.offers import OpenOffers
from gritkeeper.ui.actions.key_hints import KEY_HINTS, with_key_hints
from gritkeeper.ui.forms.editors import RollLineEdit
from gritkeeper.ui.widgets.controls import button, button_text, temporary_menu
from gritkeeper.ui.widgets.labels import label, set_style_property, tooltip
from gritkeeper.ui.widgets.layouts import clear_layout, hbox
from gritkeeper.ui.widgets.theme import STRONG, font

_MAX_CHOICE_BUTTONS = 3


class _TotalField(RollLineEdit):
    """Takes the total of a check that was rolled at the table."""

    entered = Signal(str)
    cancelled = Signal()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.matches(QKeySequence.StandardKey.Undo) and not self.text():
                return True  # with nothing typed, Undo is for the fight
            if event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
            self.cancelled.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit(self.text())
        else:
            super().keyPressEvent(event)


class TurnBar(QFrame):
    """An offer never takes the focus, and so never blocks play."""

    quick_action_clicked = Signal(int, object)  # the combatant, and the QuickAction
    offer_taken = Signal(object, bool)  # the LogLine that has the offer, and whether the app is to roll its dice
    total_entered = Signal(object, str)  # the LogLine that offers a check, and the text that the GM typed for it
    ability_chosen = Signal(int, str)  # the combatant, and the name of one of an offer's `choices`
    focus_released = Signal()
    volley_continued = Signal()
    volley_dismissed = Signal()
    changed = Signal()

    def __init__(self, scene: Scene, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("turn_bar")
        self.setFixedHeight(32)
        self._scene, self._offers = scene, OpenOffers(scene)
        self.volley_status = ""  # empty unless a volley is paused
        self._contents: object = None  # the buttons are rebuilt only when this changes
        self._total_field: _TotalField | None = None  # only a check has one
        self._row = hbox(gap=6, margins=(14, 0))
        self.setLayout(self._row)
        self.on_scene_changed(Update("opened"))

    @property
    def offers(self) -> list[LogLine]:
        """A choice of abilities is on offer in most turns, so it gives way to a paused volley."""
        return [line for line in self._offers.lines if not (self.volley_status and line.offer and line.offer.choices)]

    def on_scene_changed(self, update: Update) -> None:
        self._offers.on_scene_changed(update)
        self._refresh()

    def set_volley_status(self, text: str) -> None:
        if text != self.volley_status:
            self.volley_status = text
            self._refresh()
            self.changed.emit()

    def take_offer(self, roll: bool = True) -> None:
        if not self.offers:
            self.volley_continued.emit()
            return
        line = self.offers[0]
        if line.offer and line.offer.action == NOTE_ACTION:
            self.remove_offer(line)
            return
        if line.offer and line.offer.choices:
            self._show_choices(line)
            return
        if self._total_field and self._is_rolled_by_player(line):
            self._total_field.setFocus()
            return
        # An action or an ability stays on offer until it has been used, since the GM may still cancel it.
        if line.offer and (line.who is None or not (line.offer.action or line.offer.ability)):
            self.remove_offer(line)
        if line.who is not None:
            self.offer_taken.emit(line, roll)

    def remove_offer(self, line: LogLine) -> None:
        self._offers.remove(line)
        self._refresh()
        self.changed.emit()

    def dismiss(self) -> None:
        if self.offers:
            self.remove_offer(self.offers[0])
        else:
            self.volley_dismissed.emit()

    def _is_rolled_by_player(self, line: LogLine) -> bool:
        return line.who is not None and self._scene.fight.profiles[line.who].player_rolls_dice

    def _show_choices(self, line: LogLine) -> None:
        assert line.offer is not None
        menu = temporary_menu(self)
        for name in line.offer.choices:
            menu.addAction(button_text(name), partial(self.ability_chosen.emit, line.who, name))
        menu.popup(self.mapToGlobal(QPoint(14, -menu.sizeHint().height())))
        menu.setActiveAction(menu.actions()[0])

    def _bring_back(self) -> None:
        self._offers.bring_back()
        self._refresh()
        self.changed.emit()

    def _drop_missed(self) -> None:
        self._offers.drop_missed()
        self._refresh()

    def _show_next(self) -> None:
        self._offers.rotate()
        self._refresh()

    def _refresh(self) -> None:
        fight, who = self._scene.fight, self._scene.fight.active
        self.turn_actions: tuple[QuickAction, ...] = ()
        if who is not None and not fight.profiles[who].side.is_hazard:
            self.turn_actions = self._scene.ruleset_of(who).display.turn_actions(fight.target(who))
        name = fight.profiles[who].name if who and self.turn_actions else ""
        missed = list(self._offers.missed)
        first = [(id(line), line) for line in self.offers[:1]]  # two checks may be equal
        contents = (name, self.turn_actions, first, len(self.offers), self.volley_status, missed)
        if contents == self._contents:
            return
        self._contents = contents
        if self._total_field and self._total_field.hasFocus():
            self.focus_released.emit()
        self._total_field = None
        clear_layout(self._row)
        if self.offers and (offer := self.offers[0].offer):
            self._show_offer(self.offers[0], offer)
        elif self.volley_status:
            self._add_sentence(self.volley_status)
            self._row.addWidget(button("Continue" + KEY_HINTS["offer"], self.take_offer, "small"))
            self._row.addWidget(button("Dismiss", self.dismiss, "small"))
        elif self.turn_actions:
            self._row.addWidget(label(f"{name[:30]} has", "muted", font(13)))
            for action in self.turn_actions:
                on_click = partial(self.quick_action_clicked.emit, who, action)
                action_button = button(action.label, on_click, "small", action.help)
                action_button.setEnabled(action.allowed)
                self._row.addWidget(action_button)
        self._row.addStretch(1)
        if missed:
            self._show_missed(missed)
        is_urgent = any(line.offer and not line.offer.choices for line in self.offers)
        set_style_property(self, "offering", is_urgent or bool(self.volley_status))
        self.setVisible(bool(self.offers or self.volley_status or self.turn_actions or missed))

    def _show_offer(self, line: LogLine, offer: Offer) -> None:
        sentence = join_nonempty(" ", line.name[:30], without_marks(offer.text) if offer.ability else offer.text)
        if offer.is_check:  # its controls come first, so that they are in the same places for every check
            self._show_check(line, offer)
            self._add_skip_button(offer)
            self._add_sentence(sentence)
        else:
            self._add_sentence(sentence, "muted" if offer.choices else "guard")
            self._show_buttons(line, offer)
        if len(self.offers) > 1:
            self._row.addWidget(button(f"{len(self.offers) - 1} more", self._show_next, "link", "Show the next one"))

    def _show_buttons(self, line: LogLine, offer: Offer) -> None:
        key = KEY_HINTS["offer"]
        if offer.dice:
            self._row.addWidget(button(f"Roll{key}", self.take_offer, "small"))
            self._row.addWidget(button(offer.label, partial(self.take_offer, roll=False), "small"))
        else:
            self._row.addWidget(button(offer.label + key, self.take_offer, "small"))
        for name in offer.choices if len(offer.choices) <= _MAX_CHOICE_BUTTONS else ():
            short_name = name.partition(" (")[0][:30]  # the offer says already that it is legendary
            self._row.addWidget(button(short_name, partial(self.ability_chosen.emit, line.who, name), "small"))
        if line.who is not None and offer.action != NOTE_ACTION:
            self._add_skip_button(offer)

    def _add_skip_button(self, offer: Offer) -> None:
        skip = button("Skip" if offer.ability else "Dismiss", self.dismiss, "small")
        self._row.addWidget(with_key_hints(skip, "Take it off the list{skip_offer}"))

    def _show_check(self, line: LogLine, offer: Offer) -> None:
        """The offer's key goes to the field if a player rolls the check, and otherwise has the app roll it."""
        key, by_player = KEY_HINTS["offer"], self._is_rolled_by_player(line)
        roll = partial(self.offer_taken.emit, line, True)
        field = self._total_field = _TotalField(roll, offer.dice)
        field.setPlaceholderText(f"Their total{key}" if by_player else "Or a total")
        field.setAccessibleName(f"Total of {offer.label}")
        field.setFixedSize(140, 26)
        field.setStyleSheet("padding: 0 4px")
        field.entered.connect(partial(self.total_entered.emit, line))
        field.cancelled.connect(self.focus_released)
        roll_button = button(f"Roll{key}", roll, "small")
        self._row.addWidget(field)
        self._row.addWidget(roll_button)
        roll_button.setFixedWidth(roll_button.sizeHint().width())
        if by_player:
            roll_button.setText("Roll")

    def _show_missed(self, missed: list[LogLine]) -> None:
        names = [f"{line.name[:20]}'s {line.offer.label}" for line in missed if line.offer]
        text = f"Not rolled: {names[0] if len(names) == 1 else f'{len(names)} checks'}"
        self._row.addWidget(button(text, self._bring_back, "link", "\n".join(("Bring back:", *names))))
        self._row.addWidget(button("Forget", self._drop_missed, "link", "Do not offer these again"))

    def _add_sentence(self, text: str, colour: str = "guard") -> None:
        """Add text that is as wide as it needs to be, and is cut short only if the bar is too narrow."""
        sentence = label(text, colour, font(13, STRONG))
        sentence.setMinimumWidth(1)
        sentence.setToolTip(tooltip(text))
        self._row.addWidget(sentence)
