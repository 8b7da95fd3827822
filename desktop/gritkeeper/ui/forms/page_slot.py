"""The part of a screen that shows one page at a time, where each page has a live form."""

from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QWidget

from gritkeeper.ui.forms.live_form import LiveForm
from gritkeeper.ui.widgets.layouts import vbox

PageT = TypeVar("PageT", bound=QWidget)


class PageSlot(Generic[PageT]):
    """A page that is replaced while it holds something unsaved is only hidden, and goes on trying to save."""

    def __init__(self, margins: tuple[int, int] = (0, 0)) -> None:
        self.layout = vbox(margins=margins)
        self.pages: dict[int, PageT] = {}  # the shown page and the hidden ones, by the id of what they edit
        self._forms: dict[int, LiveForm[Any]] = {}

    def show(self, key: int, page: PageT, live_form: LiveForm[Any]) -> None:
        """Show a page. If `key` is already in `pages`, pass that same page, or `drop` it first."""
        self.clear(keep=key)
        if key not in self.pages:
            self.pages[key], self._forms[key] = page, live_form
            self.layout.addWidget(page)
        page.show()

    def clear(self, keep: int | None = None) -> None:
        for key in [key for key in self.pages if key != keep]:
            if key in self.pages:  # saving one may have dropped another
                self._forms[key].flush()
            if key in self.pages and self._forms[key].is_unsaved:
                self.pages[key].hide()
            else:
                self.drop(key)

    def drop(self, key: int) -> None:
        """Delete the page for this key, if there is one, with anything unsaved in it."""
        if (page := self.pages.pop(key, None)) is not None:
            self._forms.pop(key).abandon()
            self.layout.removeWidget(page)
            page.hide()
            page.deleteLater()
