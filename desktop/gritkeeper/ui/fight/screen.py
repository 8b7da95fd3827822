"""Puts the Fight screen's parts together, and keeps them in step with the campaign."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Update
from gritkeeper.domain.commands.afflictions import ClearOne
from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.commands.order import NextTurn
from gritkeeper.domain.receipt import Line
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.fight.dealer import Dealer
from gritkeeper.ui.fight.dragging import DropZone
from gritkeeper.ui.fight.inspector import Inspector
from gritkeeper.ui.fight.log import Log
from gritkeeper.ui.fight.own_actions import OwnActions
from gritkeeper.ui.fight.table_model import CONDITIONS, INITIATIVE, NAME, CombatantModel
from gritkeeper.ui.fight.table_view import CombatantTable
from gritkeeper.ui.fight.top_bar import TopBar
from gritkeeper.ui.fight.tray import Tray
from gritkeeper.ui.fight.turn_bar import TurnBar
from gritkeeper.ui.theme import STRONG, font
from gritkeeper.ui.widgets import across, action_button, down, holding, label, tell

if TYPE_CHECKING:
    from gritkeeper.ui.fight.editing import Editing

_CRAMPED_HEIGHT, _CRAMPED_WIDTH, _NOTICE_MS = 780, 1400, 3000


class FightScreen(QWidget):
    changed = Signal()  # the fight or the selection

    def __init__(self, parent: QWidget, scene: Encounter, actions: Mapping[str, QAction], row_menu: QMenu) -> None:
        super().__init__(parent)
        self.scene, self._actions, self._row_menu = scene, actions, row_menu
        self.model = CombatantModel(scene, self)
        self.table = CombatantTable(self.model)
        self.top_bar = TopBar(scene, actions)
        self.tray = Tray(scene, self.table)
        self.turn_bar = TurnBar(scene, self)
        self.log = Log(scene)
        self.inspector = Inspector(scene, actions, self.tray.attack_chip, self.tray.volley)
        fight = across(down(self.table, self.turn_bar, self.tray, self.log, gap=0), self.inspector, gap=0)
        self.setLayout(down(self.top_bar, fight, gap=0))
        self._add_overlays()
        self.dealer = Dealer(self, scene, self.table, self.do)
        self.own_actions = OwnActions(self)
        self._active = scene.fight.turn.active
        self._following = False
        self._wire()
        self._select_last_target()
        self._inspect()

    def _add_overlays(self) -> None:
        lines = (
            label("Nobody is in this fight yet", face=font(18, STRONG)),
            label("A name and one number are enough to start with.", "muted"),
            action_button(self._actions["add"], look="primary"),
        )
        self._invitation = holding(down(None, *(across(None, line, None) for line in lines), None, gap=12))
        self.table.viewport().setLayout(down(self._invitation))
        self.notice = label()
        self.notice.setObjectName("notice")
        self.notice.setParent(self)
        self.notice.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.notice.hide()
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(self.notice.hide)

    def _wire(self) -> None:
        table, tray, dealer = self.table, self.tray, self.dealer
        self.scene.listeners.append(self._follow)
        zone = DropZone(table)
        zone.hovered.connect(dealer.hover)
        zone.left.connect(dealer.leave)
        zone.dropped.connect(dealer.deal)
        tray.aimed.connect(dealer.hover)
        tray.withdrawn.connect(dealer.leave)
        tray.entered.connect(partial(dealer.deal, typed=True))
        dealer.dealt.connect(self._spend)
        dealer.incomplete.connect(lambda cargo, targets: self.editing.complete_condition(cargo, targets))
        self.turn_bar.changed.connect(self.changed)
        dealer.abandoned.connect(tray.put_down)
        dealer.waiting.connect(self.turn_bar.set_waiting)
        self.turn_bar.resumed.connect(dealer.go_on)
        self.turn_bar.dropped.connect(dealer.drop_volley)
        tray.field.focus_moved.connect(self._leave_prompt_to_type)
        table.moved.connect(self.do)
        table.doubleClicked.connect(self._edit_cell)
        table.selectionModel().selectionChanged.connect(self._reselected)
        table.selectionModel().currentRowChanged.connect(self._reselected)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._offer_menu)
        self.top_bar.encounter_chosen.connect(lambda id_: self.attempt(partial(self.scene.turn_to, id_)))
        self.inspector.conditions.change_asked.connect(lambda place: self.editing.change_condition(place))
        self.inspector.conditions.removal_asked.connect(self._clear_condition)
        for key in "0123456789+-":
            QShortcut(QKeySequence(key), self, partial(tray.begin_typing, key))

    @cached_property
    def editing(self) -> "Editing":
        from gritkeeper.ui.fight.editing import Editing

        return Editing(self)

    @property
    def subject(self) -> int:
        """Whom the inspector shows, and the Combatant menu acts on."""
        assert self.inspector.who is not None
        return self.inspector.who

    def do(self, command: Command) -> bool:
        return self.attempt(partial(self.scene.execute, command))

    def attempt(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except Refusal as refusal:
            self.notify(str(refusal))
        except StorageError as error:
            tell(self, f"{error}\n\nNothing was changed.")
        else:
            return True
        return False

    def next_turn(self) -> None:
        if self.scene.fight.begun:
            self.do(NextTurn())
        else:
            self.editing.line_up()

    def mark_half(self) -> None:
        selected, halved = frozenset(self.table.selected()), self.model.halved
        self.model.set_halved(halved - selected if selected <= halved else halved | selected)
        self.tray.hand.halved = self.model.halved
        self.tray.refresh()

    def notify(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.adjustSize()
        foot = self.table.mapTo(self, QPoint(self.table.width() // 2, self.table.height()))
        self.notice.move(max(0, foot.x() - self.notice.width() // 2), foot.y() - self.notice.height() - 8)
        self.notice.show()
        self._notice_timer.start()

    def _follow(self, update: Update) -> None:
        self.model.set_previews({})
        # The selection moves while the rows are out of step with the fight; it is read once they are not.
        self._following = True
        self.model.follow(update)
        self.log.follow(update)
        if update.how == "opened":
            self._select_last_target()
            self.tray.hand.attacking = False
            self._spend(typed=True)
        if update.how in ("opened", "revised"):
            self.tray.stock_conditions()
        self.turn_bar.follow(update)
        self._following = False
        self.tray.hand.halved = self.model.halved
        self._inspect()
        self.dealer.follow(update)
        self.tray.refresh()
        self.top_bar.refresh()
        active = self.scene.fight.turn.active
        if active is not None and active != self._active:
            self.table.reveal(active)
        self._active = active
        lines = update.lines if update.how == "done" else ()
        self.table.call_out(self._call_outs(lines))
        if update.how in ("undone", "redone"):
            self.notify(f"{update.how.capitalize()}: {update.label}")
        else:
            self.notice.hide()
        self.changed.emit()

    def _call_outs(self, lines: Sequence[Line]) -> dict[int, str]:
        """A combatant's first moment; but if it is now down, that is the news."""
        words: dict[int, str] = {}
        for line in lines:
            for step in line.receipt:
                if (
                    step.call_out
                    and line.who in self.model.places
                    and (line.who not in words or self.model.row(line.who).down)
                ):
                    words[line.who] = step.call_out
        return words

    def _select_last_target(self) -> None:
        """The one last hit on the other side is most likely the next to be."""
        fight = self.scene.fight
        foes = [who for who in fight.lineup if fight.profiles[who].side == "enemy" and not self.model.row(who).down]
        hit = (line.who for _, line in self.log.model.lines if line.event == "hit" and line.who in foes)
        self.table.select([next(hit, None) or next(iter(foes + fight.lineup), 0)])

    def _reselected(self) -> None:
        if not self._following:
            self._inspect()
            self.tray.read()
            self.changed.emit()

    def _inspect(self) -> None:
        who = self.table.current()
        self.inspector.inspect(None if who is None else self.model.row(who))
        self._invitation.setVisible(not self.model.lineup)

    def _spend(self, typed: bool) -> None:
        self.model.set_halved(frozenset())
        if typed:
            self.tray.field.clear()
        self.tray.spend()

    def _leave_prompt_to_type(self) -> None:
        if self.dealer.prompt and self.tray.field.is_typing:
            self.dealer.cancel()
            self.tray.field.setFocus()

    def _clear_condition(self, place: int) -> None:
        self.do(ClearOne(who=self.subject, place=place))

    def _edit_cell(self, index: QModelIndex) -> None:
        by_column = {INITIATIVE: "initiative", NAME: "edit", CONDITIONS: "condition"}
        self._actions[by_column.get(index.column(), "by_hand")].trigger()

    def _offer_menu(self, at: QPoint) -> None:
        if self.table.indexAt(at).isValid():
            self._row_menu.popup(self.table.viewport().mapToGlobal(at))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.log.suit(cramped=self.height() < _CRAMPED_HEIGHT)
        self.inspector.setFixedWidth(318 if self.width() < _CRAMPED_WIDTH else 370)
