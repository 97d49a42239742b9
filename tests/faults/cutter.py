"""A relay to PostgreSQL that can cut a connection just as the answer to a write comes back."""

import contextlib
import select
import socket
import threading

SOCKET_NAME = ".s.PGSQL.5432"
IDLE_AGAIN = b"Z\x00\x00\x00\x05I"  # ReadyForQuery, outside any transaction.


class Cutter:
    def __init__(self, directory, postgres_directory):
        self.cuts = 0
        self._after = None
        self._target = str(postgres_directory / SOCKET_NAME)
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(f"{directory}/{SOCKET_NAME}")
        self._listener.listen()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut_after_commit_of(self, statement):
        """Lose the answer to the next commit that includes SQL with this text."""
        self._after = statement

    def close(self):
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=[client], daemon=True).start()

    def _relay(self, client):
        doomed = False
        with client, socket.socket(socket.AF_UNIX) as server, contextlib.suppress(OSError):
            server.connect(self._target)
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                if source is client and (statement := self._after) and statement in data:
                    self._after, doomed = None, True
                if source is server and doomed and data.endswith(IDLE_AGAIN):
                    self.cuts += 1
                    return
                (server if source is client else client).sendall(data)
