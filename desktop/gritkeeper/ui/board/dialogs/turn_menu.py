"""The numbered menu from which the GM picks who acts next."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from gritkeeper.domain.fight.state import Fight, combatant_of, is_extra_slot
from gritkeeper.ui.board.table.rows import group_name
from gritkeeper.ui.widgets.controls import button_text, temporary_menu


def turn_name(fight: Fight, slot_id: int) -> str:
    name = group_name(fight, [who for who in fight.group_of(combatant_of(slot_id)) if who in fight.profiles])
    return f"{name}, extra turn" if is_extra_slot(slot_id) else name


def turn_menu(
    parent: QWidget, title: str, fight: Fight, slot_ids: Sequence[int], on_picked: Callable[[int], object]
) -> QMenu:
    """Return a menu in which a digit picks one of the first nine turns, and Enter picks the first."""
    menu = temporary_menu(parent)
    menu.setAccessibleName(title)
    menu.addAction(button_text(title)).setEnabled(False)
    for number, slot_id in enumerate(slot_ids, 1):
        key = f"&{number}" if number < 10 else str(number)
        item = menu.addAction(f"{key}  {button_text(turn_name(fight, slot_id))}", partial(on_picked, slot_id))
        if number == 1:
            menu.setActiveAction(item)
    return menu


def pop_up_over(menu: QMenu, table: QWidget) -> None:
    """Show the menu at the table's top right, where it covers no name."""
    first = menu.activeAction()
    menu.popup(table.mapToGlobal(QPoint(table.width() - menu.sizeHint().width() - 8, 8)))
    menu.setActiveAction(first)
