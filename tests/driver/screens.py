"""The part of the driver for the screens and dialogs other than the fight."""

from PySide6.QtTest import QTest

from tests.driver.window import WindowDriver


class ScreensDriver(WindowDriver):
    def preview(self):
        """The import's, once it has read everything."""
        self.settle()
        while self.dialog.read_task.is_busy:
            QTest.qWait(10)
        return self.dialog
