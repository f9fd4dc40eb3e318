"""The ants protocol: registers, and answers rounds until it is told to quit.

Your own ideas go into strategy.py. To play at a host: python3 main.py HOST:PORT
"""

from __future__ import annotations

import json
import os
import random
import signal
import socket
import struct
import sys

from strategy import Ant, Hive

NAME = "my-bot"


def send(connection: socket.socket, body: str, content_type: str) -> None:
    """A message is the length of its header in two bytes, the header, and the body."""
    content = body.encode()
    fields = {
        "byteorder": "little",
        "content-type": content_type,
        "content-encoding": "utf-8",
        "content-length": len(content),
    }
    header = json.dumps(fields).encode()
    connection.sendall(struct.pack(">H", len(header)) + header + content)


def receive(connection: socket.socket) -> str:
    with connection.makefile("rb") as stream:
        start = stream.read(2)
        if not start:
            raise ConnectionError("the other side hung up")
        header = json.loads(stream.read(int.from_bytes(start, "big")))
        return stream.read(header["content-length"]).decode()


def register(discovery: str, wanted_port: int) -> socket.socket:
    """Gives the socket at which the referee will call."""
    host, port = discovery.rsplit(":", 1)
    # An IPv6 host is written in brackets, as in [::1]:61111.
    with socket.create_connection((host.strip("[]"), int(port))) as connection:
        # The address that reaches the discovery service is the one that it can call back.
        ip = connection.getsockname()[0]
        server = socket.create_server((ip, wanted_port), family=connection.family)
        own_port = server.getsockname()[1]
        call = {"action": "register", "type": "hive", "ip": ip, "port": own_port, "name": NAME}
        send(connection, json.dumps(call), "text/json")
        if receive(connection) == "ERROR":
            sys.exit("the discovery service refused the registration")
    return server


def play(server: socket.socket) -> None:
    """Each request comes on a connection of its own."""
    hive = Hive()
    while True:
        with server.accept()[0] as connection:
            request = json.loads(receive(connection))
            if request["action"] == "quit":
                print(request.get("reason"))
                send(connection, "OK", "text/plain")
                return
            ants = [
                Ant((ant["xcoord"], ant["ycoord"]), ant["food"] > 0, ant["area"])
                for ant in request["ants"]
            ]
            send(connection, json.dumps(hive.moves(ants)), "text/plain")


def main() -> None:
    random.seed(os.environ.get("BOTYARD_SEED"))
    port = int(os.environ.get("BOTYARD_PORT", "0"))
    if len(sys.argv) == 1:
        play(register(os.environ.get("BOTYARD_DISCOVERY", "127.0.0.1:61111"), port))
        return
    # On Windows, Python's own handling of Ctrl-C would wait until the next message comes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        while True:
            with register(sys.argv[1], port) as server:
                # A host tells bots of one name apart by their ports, so the port stays the same.
                port = server.getsockname()[1]
                play(server)
    except OSError as error:
        sys.exit(f"no host at {sys.argv[1]}: {error}")


if __name__ == "__main__":
    main()
