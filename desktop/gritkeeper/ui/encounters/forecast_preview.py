"""The forecast in brief, in the list of encounters and under the one that is being built."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QPushButton, QWidget

from gritkeeper.domain.names import join_nonempty
from gritkeeper.forecast.jobs import Refused
from gritkeeper.forecast.report.outlook import Outlook
from gritkeeper.forecast.report.summary import guess_caveat
from gritkeeper.forecast.request import FIRST_BATCH_SIZE
from gritkeeper.ui.encounters.outlooks import Answer
from gritkeeper.ui.widgets.labels import label, set_style_property, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.two_line_list import DrawBadge
from gritkeeper.ui.widgets.verdict_badge import VerdictBadge, badge_size, draw_badge

_LIST_TEXT_SIZE = 11


def _describe_outlook(outlook: Outlook) -> str:
    is_rough = outlook.verdict is not None and outlook.fights < FIRST_BATCH_SIZE
    sentence = outlook.sentence + guess_caveat(outlook.guesses)
    return join_nonempty(" ", "A rough first answer:" if is_rough else "", sentence, *outlook.warnings[:1])


def describe_answer(answer: Answer | None) -> str:
    if isinstance(answer, Outlook):
        return join_nonempty("\n", str(answer.verdict or ""), _describe_outlook(answer))
    return answer.reason if answer else ""


def badge_drawer(answer: Answer | None) -> DrawBadge | None:
    if not (isinstance(answer, Outlook) and answer.verdict):
        return None
    verdict, is_rough = answer.verdict, not answer.is_settled

    def draw(painter: QPainter, right: int, middle: int) -> int:
        left = right - badge_size(verdict, is_rough, _LIST_TEXT_SIZE).width()
        draw_badge(painter, left, middle, verdict, is_rough, _LIST_TEXT_SIZE)
        return left

    return draw


class ForecastPreview(QWidget):
    def __init__(self, details_button: QPushButton) -> None:
        super().__init__()
        self.badge, self.sentence = VerdictBadge(), shrinkable(label(face=font(14)))
        row = hbox(self.badge, Stretch(self.sentence), details_button, gap=10, margins=(12, 7))
        self.setLayout(hbox(container(row, "proposal")))

    def show_answer(self, answer: Answer | None) -> None:
        if isinstance(answer, Outlook):
            self.badge.show_verdict(answer.verdict, is_rough=not answer.is_settled)
            self.sentence.setText(_describe_outlook(answer))
        else:
            self.badge.show_verdict(None)
            self.sentence.setText(answer.reason if isinstance(answer, Refused) else "Working out the forecast…")
        set_style_property(self.sentence, "tint", "text" if isinstance(answer, Outlook) else "muted")
