"""A relay between a server and its database, which counts their round trips."""

import socket
import threading
from contextlib import suppress
from select import select


class Relay:
    def __init__(self, database_port: int) -> None:
        self.database_port = database_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self.listener.getsockname()[1]
        self.trips = 0
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        with suppress(OSError):  # it was closed
            while True:
                server, _ = self.listener.accept()
                threading.Thread(target=self.carry, args=(server,), daemon=True).start()

    def carry(self, server: socket.socket) -> None:
        """A trip begins whenever the server speaks after the database has."""
        with suppress(OSError), server, socket.create_connection(("127.0.0.1", self.database_port)) as database:
            for end in (server, database):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            last = database
            while True:
                speaker = select([server, database], [], [])[0][0]
                if not (data := speaker.recv(1 << 20)):
                    return
                self.trips += speaker is server and last is database
                (database if speaker is server else server).sendall(data)
                last = speaker

    def close(self) -> None:
        self.listener.close()
