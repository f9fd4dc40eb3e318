"""Just enough of a WebSocket client (RFC 6455) for a host, as Python has none of its own."""

import base64
import os
import socket
import struct

TEXT, CLOSE = 0x1, 0x8


class WebSocket:
    def __init__(self, address: str) -> None:
        host, port = address.rsplit(":", 1)
        # An IPv6 host is written in brackets, as in [::1]:8000.
        self.socket = socket.create_connection((host.strip("[]"), int(port)))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        key = base64.b64encode(os.urandom(16)).decode()
        self.socket.sendall(
            f"GET / HTTP/1.1\r\nHost: {address}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        while self.stream.readline().strip():
            pass

    def send(self, text: str) -> None:
        body, mask = text.encode(), os.urandom(4)
        if len(body) < 126:
            head = struct.pack(">BB", 0x80 | TEXT, 0x80 | len(body))
        else:
            head = struct.pack(">BBH", 0x80 | TEXT, 0x80 | 126, len(body))
        self.socket.sendall(head + mask + bytes(b ^ mask[i % 4] for i, b in enumerate(body)))

    def receive(self) -> str:
        head = self.stream.read(2)
        if len(head) < 2 or head[0] & 0xF == CLOSE:
            raise ConnectionError("the host has closed")
        length = head[1]
        if length >= 126:
            length = int.from_bytes(self.stream.read(2 if length == 126 else 8), "big")
        return self.stream.read(length).decode()
