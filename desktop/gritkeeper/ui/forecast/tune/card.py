"""One proposal, as the Tune page shows it."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from gritkeeper.forecast.tuning.aim import Lock
from gritkeeper.forecast.tuning.proposals import Proposal, describe_outlook
from gritkeeper.ui.widgets.controls import MenuButton, button, button_text
from gritkeeper.ui.widgets.labels import label, shrinkable, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import STRONG, font
from gritkeeper.ui.widgets.verdict_badge import VerdictBadge

_MAX_LINES, _MAX_TOOLTIP_LINES = 6, 40


def proposal_card(proposal: Proposal, apply: Callable[[], object], lock: Callable[[Lock], object]) -> QWidget:
    def list_locks(menu: QMenu) -> None:
        for change in proposal.changes:
            menu.addAction(button_text(str(change.lock)), partial(lock, change.lock))

    by_enemy = groupby(proposal.changes, key=lambda change: change.lock.name)
    lines = [f"{name}: {', '.join(change.text for change in changes)}" for name, changes in by_enemy]
    title = shrinkable(label(_first_lines(lines, _MAX_LINES), face=font(15, STRONG)))
    if len(lines) > _MAX_LINES:
        title.setToolTip(tooltip(_first_lines(lines, _MAX_TOOLTIP_LINES)))
    badge, lock_button = VerdictBadge(), MenuButton(list_locks, "Look again, and leave one of these stats alone")
    lock_button.setText("Lock")
    outcome = hbox(badge, Stretch(shrinkable(label(describe_outlook(proposal.outlook), "muted"))), gap=10)
    outcome.setAlignment(badge, Qt.AlignmentFlag.AlignTop)
    texts = vbox(title, outcome, gap=6)
    card = container(hbox(Stretch(texts), lock_button, button("Apply", apply, "primary"), margins=(14, 10)), "proposal")
    badge.show_verdict(proposal.outlook.verdict)
    return card


def _first_lines(lines: list[str], limit: int) -> str:
    if len(lines) > limit:
        lines = [*lines[: limit - 1], f"And {len(lines) - limit + 1} more enemies. Export lists every change."]
    return "\n".join(lines)
