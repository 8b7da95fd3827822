"""Times something that is shown for a moment and fades away."""

from typing import cast

from PySide6.QtCore import QObject, QTimer, QVariantAnimation, Signal


class Flash(QObject):
    advanced = Signal()
    finished = Signal()

    def __init__(self, parent: QObject, milliseconds: int) -> None:
        super().__init__(parent)
        self._animation = QVariantAnimation(self, duration=milliseconds, startValue=1.0, endValue=0.0)
        self._animation.valueChanged.connect(self.advanced)
        self._animation.finished.connect(self.finished)
        self._timer = QTimer(self, singleShot=True, interval=milliseconds)
        self._timer.timeout.connect(self.finished)

    @property
    def remaining(self) -> float:
        """The part of the time that is left, from 1 down to 0. Without animation it is 0.5 throughout."""
        return 0.5 if self._timer.isActive() else cast(float, self._animation.currentValue())

    def start(self, animated: bool) -> None:
        self.stop()
        clock = self._animation if animated else self._timer
        clock.start()

    def stop(self) -> None:
        self._animation.stop()
        self._timer.stop()
