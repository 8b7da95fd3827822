"""One window for each user: a second start hands its file to the first, over a local socket, and ends."""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic, sleep
from typing import TYPE_CHECKING
from zlib import crc32

from PySide6.QtCore import QLockFile, QObject, Signal

from gritkeeper.storage.paths import is_file

if TYPE_CHECKING:
    from PySide6.QtNetwork import QLocalSocket

_PATIENCE = 8  # seconds: the first may still be starting
_END = b"\0"


class SingleInstance(QObject):
    file_requested = Signal(object)  # with a file, or None

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        self._name = f"gritkeeper-{crc32(os.fsencode(folder)):08x}"
        self._lock_path = folder / "running.lock"
        # The lock is quicker to try than the socket, whose library the start need not wait for.
        self._lock = QLockFile(str(self._lock_path))
        self._lock.setStaleLockTime(0)  # so only that of a process that has gone is stale

    def forward_to_running(self, file: Path | None) -> bool:
        """By one that is running already. If that one is stuck, this one goes on beside it."""
        deadline = monotonic() + _PATIENCE
        while self._is_locked_by_another() and monotonic() < deadline:
            if self._ring(file):
                return True
            sleep(0.1)
        return False

    def _is_locked_by_another(self) -> bool:
        """Take the lock, unless a running process holds it."""
        if self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError:
            return False
        # Qt cannot tell that a lock is stale if a power cut emptied it, or if the computer has been renamed since.
        # Removing it is safe, because the system refuses that while its process lives.
        if self._lock.removeStaleLockFile():
            return not self._lock.tryLock(0)
        return is_file(self._lock_path)

    def _ring(self, file: Path | None) -> bool:
        from PySide6.QtNetwork import QLocalSocket

        socket = QLocalSocket()
        socket.connectToServer(self._name)
        if not socket.waitForConnected(500):
            return False
        if sys.platform == "win32":
            from ctypes import windll

            windll.user32.AllowSetForegroundWindow(-1)  # or the first may only blink in the taskbar
        socket.write((os.fsencode(file.absolute()) if file else b"") + _END)
        socket.flush()
        return socket.waitForReadyRead(_PATIENCE * 1000)

    def listen(self) -> None:
        from PySide6.QtNetwork import QLocalServer

        def welcome() -> None:
            while socket := server.nextPendingConnection():
                socket.readyRead.connect(partial(self._hear, socket))
                socket.disconnected.connect(socket.deleteLater)
                self._hear(socket)

        if self._lock.isLocked():
            server = self._server = QLocalServer(self)
            server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
            server.newConnection.connect(welcome)
            QLocalServer.removeServer(self._name)  # left by one that was killed
            server.listen(self._name)

    def _hear(self, socket: "QLocalSocket") -> None:
        if (said := bytes(socket.peek(socket.bytesAvailable()).data())).endswith(_END):
            socket.readAll()
            socket.write(_END)
            socket.flush()
            self.file_requested.emit(Path(os.fsdecode(said[:-1])) if said != _END else None)

    def leave(self) -> None:
        if server := getattr(self, "_server", None):
            server.close()
        self._lock.unlock()
