"""Works the real window as a GM does. A test goes through `Gm`, and does not reach into widgets itself."""

from tests.driver.board import BoardDriver
from tests.driver.screens import ScreensDriver


class Gm(BoardDriver, ScreensDriver):
    """The window on one campaign. It is also a `Table`, so a test can set a fight up without the window."""
