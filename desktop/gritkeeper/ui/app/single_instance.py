"""Keeps to one window for each user, apart from `--demo`. A second start sends its file to the first, and exits."""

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
    from PySide6.QtNetwork import QLocalServer, QLocalSocket

_TIMEOUT_SECONDS = 8  # the first instance may still be starting
_TERMINATOR = b"\0"


class SingleInstance(QObject):
    """A lock file shows whether an instance is running, so that a start need not wait for QtNetwork to be imported."""

    file_requested = Signal(object)  # with the second start's file, or None

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        self._server: QLocalServer | None = None
        self._server_name = f"gritkeeper-{crc32(os.fsencode(folder)):08x}"
        self._lock_path = folder / "running.lock"
        self._lock = QLockFile(str(self._lock_path))
        self._lock.setStaleLockTime(0)  # a lock is stale only if its process has ended, however old it is

    def forward_to_running(self, file: Path | None) -> bool:
        """Send the file to the running instance. Return False if there is none, or if it does not answer in time."""
        deadline = monotonic() + _TIMEOUT_SECONDS
        while self._is_locked_by_another() and monotonic() < deadline:
            if self._send(file):
                return True
            sleep(0.1)
        return False

    def _is_locked_by_another(self) -> bool:
        """Return whether a running process holds the lock. If none does, take it."""
        if self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError:
            return False
        # Qt cannot tell that a lock is stale if a power cut emptied it, or if the computer has been renamed since.
        # Removing it is safe, because the system refuses that while its process lives.
        if self._lock.removeStaleLockFile():
            return not self._lock.tryLock(0)
        return is_file(self._lock_path)

    def _send(self, file: Path | None) -> bool:
        from PySide6.QtNetwork import QLocalSocket

        socket = QLocalSocket()
        socket.connectToServer(self._server_name)
        if not socket.waitForConnected(500):
            return False
        if sys.platform == "win32":
            from ctypes import windll

            windll.user32.AllowSetForegroundWindow(-1)  # or the first instance may only blink in the taskbar
        socket.write((os.fsencode(file.absolute()) if file else b"") + _TERMINATOR)
        socket.flush()
        return socket.waitForReadyRead(_TIMEOUT_SECONDS * 1000)

    def listen(self) -> None:
        """Accept files from later starts, if this instance holds the lock."""
        from PySide6.QtNetwork import QLocalServer

        def accept_connections() -> None:
            while socket := server.nextPendingConnection():
                socket.readyRead.connect(partial(self._receive, socket))
                socket.disconnected.connect(socket.deleteLater)
                self._receive(socket)

        if self._lock.isLocked():
            server = self._server = QLocalServer(self)
            server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
            server.newConnection.connect(accept_connections)
            QLocalServer.removeServer(self._server_name)  # an instance that was killed leaves its socket behind
            server.listen(self._server_name)

    def _receive(self, socket: "QLocalSocket") -> None:
        message = bytes(socket.peek(socket.bytesAvailable()).data())
        if message.endswith(_TERMINATOR):
            socket.readAll()
            socket.write(_TERMINATOR)
            socket.flush()
            path = message.removesuffix(_TERMINATOR)
            self.file_requested.emit(Path(os.fsdecode(path)) if path else None)

    def release(self) -> None:
        if self._server:
            self._server.close()
        self._lock.unlock()
