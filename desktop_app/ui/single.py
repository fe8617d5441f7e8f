"""One window to a home: starting it again raises the open one."""

from __future__ import annotations

import hashlib
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

_KNOCK_MS = 1000


class OnlyWindow(QObject):
    knocked = Signal()

    def __init__(self, home: Path) -> None:
        super().__init__()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._name = "linehand-" + hashlib.sha256(bytes(home.resolve())).hexdigest()[:24]
        self._lock = QLockFile(str(home / "window.lock"))
        self._lock.setStaleLockTime(0)  # it is stale only once its process has gone
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """False if another window has this home. That one is then asked to show itself."""
        if not self._lock.tryLock(0) and self._lock.error() == QLockFile.LockError.LockFailedError:
            knock = QLocalSocket(self)
            knock.connectToServer(self._name)
            knock.waitForConnected(_KNOCK_MS)
            return False
        QLocalServer.removeServer(self._name)
        self._server.listen(self._name)
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _answer(self) -> None:
        while caller := self._server.nextPendingConnection():
            caller.deleteLater()
        self.knocked.emit()
