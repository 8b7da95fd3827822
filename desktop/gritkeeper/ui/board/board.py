"""The table, the tray and the inspector, in step with a scene: an encounter, or the party between fights."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import FIGHT_OVER_MESSAGE, Scene, Update
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import ChangeCondition, ClearCondition, ClearOneCondition
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.pending.new_combatants import NewCombatants
from gritkeeper.ui.actions.key_hints import TRAY_KEYS
from gritkeeper.ui.board.hit.controller import HitController
from gritkeeper.ui.board.inspector.inspector import Inspector
from gritkeeper.ui.board.ruleset_actions import RulesetActions
from gritkeeper.ui.board.table.drag_drop import DropZone
from gritkeeper.ui.board.table.model import CONDITIONS, INITIATIVE, NAME, CombatantModel
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.board.turn_bar import TurnBar
from gritkeeper.ui.screen import Screen, ScreenContext
from gritkeeper.ui.subscriptions import subscribe
from gritkeeper.ui.widgets.basic import vbox

if TYPE_CHECKING:
    from gritkeeper.ui.board.dialogs.launcher import CombatantDialogs

_CRAMPED_WIDTH = 1400


class Board(Screen):
    """A subclass lays the parts out, and then calls `wire`."""

    table: CombatantTable
    tray: Tray
    turn_bar: TurnBar
    ruleset_actions: RulesetActions

    def __init__(self, parent: QWidget, context: ScreenContext, scene: Scene) -> None:
        super().__init__(parent, context)
        self._scene = scene
        self.model = CombatantModel(scene, self)
        self.table = CombatantTable(self.model)
        self.tray = Tray(scene, self.table)
        self.turn_bar = TurnBar(scene, self)
        make_attack_chip = partial(self.tray.attack_chip, with_note=True)
        self.inspector = Inspector(scene, context.actions, make_attack_chip, self.tray.volley)
        self._following = False

    def wire(self, invitation: QWidget) -> None:
        """`invitation` shows while nobody is here."""
        self._invitation = invitation
        self.table.viewport().setLayout(vbox(invitation))
        self.dealer = HitController(self, self.scene, self.table)
        self.ruleset_actions = RulesetActions(self, self.table, self.tray, self.turn_bar, self.inspector, self.dealer)
        table, tray, dealer = self.table, self.tray, self.dealer
        subscribe(self, self.scene.changed, self._follow)
        zone = DropZone(table)
        zone.hovered.connect(dealer.hover)
        zone.left.connect(dealer.leave)
        zone.dropped.connect(dealer.deal)
        zone.recruited.connect(self.recruit)
        tray.aimed.connect(dealer.hover)
        tray.withdrawn.connect(dealer.leave)
        tray.entered.connect(partial(dealer.deal, typed=True))
        tray.marks.marked.connect(lambda: dealer.mark_again(tray.hand.with_marks))
        dealer.dealt.connect(self._spend)
        dealer.type_answered.connect(tray.hand.remember_type)
        dealer.incomplete.connect(lambda pending, targets: self.dialogs.complete_condition(pending, targets))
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
        self.inspector.conditions.change_asked.connect(lambda place: self.dialogs.change_condition(place))
        self.inspector.conditions.removal_asked.connect(self._clear_condition)
        self.inspector.conditions.remedy_asked.connect(self._remedy_condition)
        self.inspector.conditions.showing_asked.connect(self._show_condition)
        tray.shelf_toggle.clicked.connect(self._remember_chips)
        if self.context.preferences.condition_chips:
            tray.shelf_toggle.click()
        for key in TRAY_KEYS:
            QShortcut(QKeySequence(key), self, partial(self.begin_typing, key))
        if dealer.volley:
            self.turn_bar.set_waiting(dealer.volley.status_text)
        self.select_first()
        self._inspect()

    @cached_property
    def dialogs(self) -> "CombatantDialogs":
        from gritkeeper.ui.board.dialogs.launcher import CombatantDialogs

        return CombatantDialogs(self, self.table, self.tray, self.inspector, self.point_out)

    @property
    def scene(self) -> Scene:
        return self._scene

    @property
    def selected(self) -> list[int]:
        return list(self.table.selected())

    @property
    def has_selection(self) -> bool:
        # The menus can be refreshed before the board has heard that its selected combatant has left.
        return self.inspector.who in self._scene.fight.profiles

    @property
    def subject(self) -> int:
        return self.inspector.subject

    @property
    def side_width(self) -> int:
        return 318 if self.width() < _CRAMPED_WIDTH else 370

    def enter(self) -> None:
        self.table.setFocus()

    def leave(self) -> None:
        self.dealer.cancel()

    def begin_typing(self, key: str) -> None:
        self.notify(FIGHT_OVER_MESSAGE) if self.scene.fight.turn.ended else self.tray.begin_typing(key)

    def do(self, command: Command) -> bool:
        return self.attempt(partial(self.scene.execute, command))

    def recruit(self, recruits: NewCombatants) -> bool:
        add = recruits.to_command(self.scene)
        if done := self.do(add):
            self.point_out(add.newcomers[0].who)
        return done

    def add_combatant(self) -> None:
        self.dialogs.add()

    def duplicate(self) -> None:
        self.recruit(NewCombatants.copies_of(self.scene.fight, self.subject))

    def point_out(self, who: int) -> None:
        if who in self.model.places:
            self.table.select([who])
            self.table.reveal(who)

    def select_first(self) -> None:
        self.table.select(self.model.lineup[:1])

    def mark_half(self) -> None:
        selected, halved = frozenset(self.table.selected()), self.model.halved
        self.model.set_halved(halved - selected if selected <= halved else halved | selected)
        self.tray.refresh()
        self.dealer.mark_again(self.tray.hand.with_marks)

    def notice_anchor(self) -> QPoint:
        return self.table.mapTo(self, QPoint(self.table.width() // 2, self.table.height()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.table.setFocus() if event.key() == Qt.Key.Key_Escape else super().keyPressEvent(event)

    def followed(self, update: Update) -> None:
        """The rows are in step with it again."""

    def _follow(self, update: Update) -> None:
        self.notice.hide()
        self.model.set_previews({})
        # The selection moves while the rows are out of step with the fight; it is read once they are not.
        self._following = True
        self.model.follow(update)
        self.followed(update)
        if update.how == "opened" or self.table.current_key() is None:
            self.select_first()
        if update.how == "opened":
            self.tray.hand.amounts_are_attacks = False
            self._spend(typed=True)
        if update.how in ("opened", "undone"):
            self.tray.hand.answered_types.clear()
        if update.how in ("opened", "revised"):
            self.tray.stock_conditions()
        self.turn_bar.follow(update)
        self._following = False
        self._inspect()
        self.dealer.follow(update)
        self.tray.refresh()
        call_outs = self._call_outs(update.lines if update.how == "done" else ())
        self.table.call_out(call_outs, self.context.preferences.animation)
        self.changed.emit()

    def _call_outs(self, lines: Sequence[LogLine]) -> dict[int, str]:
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
        if typed:
            self.tray.field.clear()
        self.tray.spend()

    def _leave_prompt_to_type(self) -> None:
        if self.dealer.prompt and self.tray.field.is_typing:
            self.dealer.cancel()
            self.tray.field.setFocus()

    def _remember_chips(self, shown: bool) -> None:
        self.context.preferences.condition_chips = shown

    def _clear_condition(self, place: int) -> None:
        self.do(ClearOneCondition.for_index(self.scene.fight, self.subject, place))

    def _remedy_condition(self, place: int) -> None:
        name = self.scene.fight.conditions[self.subject].conditions[place].name
        self.do(
            ClearCondition(
                who=self.subject,
                name=name,
                remedy=self.scene.ruleset_of(self.subject).catalogue.kind_named(name).remedy,
            )
        )

    def _show_condition(self, place: int, shown: bool) -> None:
        self.do(ChangeCondition.for_index(self.scene.fight, self.subject, place, shown=shown))

    def _edit_cell(self, index: QModelIndex) -> None:
        named = "fold" if self.model.lineup[index.row()] < 0 else "edit"
        by_column = {INITIATIVE: "initiative", NAME: named, CONDITIONS: "condition"}
        self.context.actions[by_column.get(index.column(), "by_hand")].trigger()

    def _offer_menu(self, at: QPoint) -> None:
        menu_id = "combatant" if self.table.indexAt(at).isValid() else "fight"
        self.context.menus[menu_id].popup(self.table.viewport().mapToGlobal(at))
