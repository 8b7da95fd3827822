"""The ways to a game's own actions: its menu, its one-click deeds, and what its rules offer."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.ruleset.display import QuickAction
from gritkeeper.ui.board.turn_bar import REVEAL
from gritkeeper.ui.widgets.basic import literal, passing_menu

if TYPE_CHECKING:
    from gritkeeper.ui.board.board import Board


class RulesetActions(QObject):
    def __init__(self, screen: "Board") -> None:
        super().__init__(screen)
        self._screen = screen
        screen.turn_bar.deed_asked.connect(self._do)
        screen.turn_bar.offer_taken.connect(self._take_offer)
        screen.inspector.action_asked.connect(self._ask)
        screen.inspector.details.deed_asked.connect(lambda deed: self._do(screen.subject, deed))

    def pop_up(self) -> None:
        table = self._screen.table
        menu = passing_menu(table)
        self._list(menu)
        menu.popup(table.viewport().mapToGlobal(table.row_rect(self._screen.subject).center()))

    def _list(self, menu: QMenu) -> None:
        who, scene = self._screen.subject, self._screen.scene
        ruleset, target = scene.ruleset_of(who), scene.fight.target(who)
        for id_, kind in ruleset.actions.items():
            if kind.in_menu:
                menu.addAction(f"{literal(kind.label)}…", partial(self._ask, id_))
        menu.addSeparator()
        facts = (fact for section in ruleset.display.details_for(target, scene.fight.begun) for fact in section.facts)
        deeds = [(deed.label, deed) for deed in ruleset.display.turn_actions(target) if who == scene.fight.active]
        known = [deed.inputs for _, deed in deeds]
        deeds += [(f"{f.action.label} {f.name}", f.action) for f in facts if f.action and f.action.inputs not in known]
        for text, deed in deeds:
            menu.addAction(literal(text), partial(self._do, who, deed)).setEnabled(deed.allowed)
        if menu.isEmpty():
            menu.addAction("Its game has none").setEnabled(False)

    def _ask(self, action: str) -> None:
        self._screen.editing.act(action)

    def _do(self, who: int, deed: QuickAction) -> None:
        self._screen.table.setFocus()  # the button is about to be replaced
        self._screen.do(RunAction(action=deed.action, targets=(who,), inputs=deed.inputs))

    def _take_offer(self, line: LogLine) -> None:
        screen, offer = self._screen, line.offer
        assert offer is not None
        if offer is REVEAL and line.who:
            fight = screen.scene.fight
            screen.do(
                SetPlacement(
                    targets=tuple(who for who in fight.group_of(line.who) if who in fight.profiles), hidden=False
                )
            )
        elif offer.action:
            dialog = screen.editing.act(offer.action, line.who, offer.inputs)
            dialog.accepted.connect(partial(screen.turn_bar.withdraw, line))
        else:
            screen.table.select([offer.against] if offer.against else screen.table.selected())
            screen.tray.marks.choose("by", line.who)
            attacks = [attack for attack in screen.tray.hand.attacks if not attack.heals]
            if len(attacks) == 1 and line.who and offer.against:
                screen.dealer.deal(screen.tray.hand.attack(line.who, attacks[0]), (offer.against,), typed=True)
            elif attacks:
                screen.tray.offer_attacks()
            else:
                screen.tray.hand.attacking = True
                screen.tray.refresh()
                screen.tray.begin_typing("")
