"""The empire protocol: an HTTP server that answers each request with one command.

Your own ideas go into strategy.py. To play at a host: python3 main.py HOST:PORT
"""

from __future__ import annotations

import json
import os
import socket
import sys
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer

from strategy import Empire

NAME = "my-bot"
HOST = sys.argv[1] if len(sys.argv) > 1 else None


def family_of(host: str) -> socket.AddressFamily:
    """Finds out whether the host is reached over IPv4 or IPv6, as it calls back the same way."""
    connection = HTTPConnection(host)
    try:
        connection.connect()
    except OSError as error:
        sys.exit(f"no host at {host}: {error}")
    with connection.sock as probe:
        return socket.AddressFamily(probe.family)


def join(port: int) -> None:
    """Asks the host for a seat in its next match."""
    if HOST:
        try:
            connection = HTTPConnection(HOST)
            connection.request("POST", "/join", json.dumps({"port": port, "name": NAME}))
            response = connection.getresponse()
            print(response.read().decode())
        except OSError as error:
            sys.exit(f"no host at {HOST}: {error}")
        if response.status != HTTPStatus.OK:
            sys.exit("the host refused the bot")


class Handler(BaseHTTPRequestHandler):
    empire: Empire

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if request == "gameover":
            # The referee has stopped waiting if this bot was suspended.
            with suppress(ConnectionError):
                self.answer({})
            join(self.connection.getsockname()[1])
        elif "yourid" in request:
            Handler.empire = Empire(request)
            self.answer({"name": NAME})
        else:
            self.answer(Handler.empire.command(request))

    def answer(self, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Keeps a line for every request out of the log."""


class Server(TCPServer):
    """Python's HTTPServer looks up this machine's name first, which can take long on macOS."""

    # This frees the port at once after a match. On Windows it would let two bots share a port.
    allow_reuse_address = sys.platform != "win32"


def main() -> None:
    # A host calls from another machine, and can be told any free port.
    port = int(os.environ.get("BOTYARD_PORT", "0" if HOST else "8000"))
    if HOST:
        Server.address_family = family_of(HOST)
    server = Server(("" if HOST else "127.0.0.1", port), Handler)
    port = server.server_address[1]
    print(f"listening on port {port}")
    join(port)
    server.serve_forever()


if __name__ == "__main__":
    main()
