"""Times something that is shown for a moment and fades away."""

from typing import cast

from PySide6.QtCore import QObject, QVariantAnimation, Signal

from gritkeeper.ui.widgets.timers import Timer


class Flash(QObject):
    advanced = Signal()
    finished = Signal()

    def __init__(self, parent: QObject, milliseconds: int) -> None:
        super().__init__(parent)
        self._milliseconds = milliseconds
        self._animation = QVariantAnimation(self, startValue=1.0, endValue=0.0)
        self._animation.valueChanged.connect(self.advanced)
        self._animation.finished.connect(self.finished)
        self._timer = Timer(self, singleShot=True)
        self._timer.timeout.connect(self.finished)

    @property
    def remaining(self) -> float:
        """The part of the time that is left, from 1 down to 0. Without animation it is 0.5 throughout."""
        return 0.5 if self._timer.isActive() else cast(float, self._animation.currentValue())

    def start(self, animated: bool, milliseconds: int | None = None) -> None:
        """Start again. If `milliseconds` is given, this flash lasts that long."""
        self.stop()
        self._animation.setDuration(milliseconds or self._milliseconds)
        self._timer.setInterval(milliseconds or self._milliseconds)
        clock = self._animation if animated else self._timer
        clock.start()

    def stop(self) -> None:
        self._animation.stop()
        self._timer.stop()
