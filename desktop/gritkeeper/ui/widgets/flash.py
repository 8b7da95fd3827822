"""The clock of something that shows for a moment."""

from typing import cast

from PySide6.QtCore import QObject, QTimer, QVariantAnimation, Signal

_STILL = 0.5


class Flash(QObject):
    moved = Signal()
    over = Signal()

    def __init__(self, parent: QObject, milliseconds: int) -> None:
        super().__init__(parent)
        self._animation = QVariantAnimation(self, duration=milliseconds, startValue=1.0, endValue=0.0)
        self._animation.valueChanged.connect(self.moved)
        self._animation.finished.connect(self.over)
        self._wait = QTimer(self, singleShot=True, interval=milliseconds)
        self._wait.timeout.connect(self.over)

    @property
    def left(self) -> float:
        """From 1 down to 0. Unanimated, it stands at its middle frame throughout."""
        return _STILL if self._wait.isActive() else cast(float, self._animation.currentValue())

    def start(self, animated: bool) -> None:
        self.stop()
        self._animation.start() if animated else self._wait.start()

    def stop(self) -> None:
        self._animation.stop()
        self._wait.stop()
