"""A hive in the bare dialect that makes the one mistake named by its argument."""

import json
import os
import socket
import sys
import time

MISTAKE = sys.argv[1]
PORT = int(os.environ["BOTYARD_PORT"])


def register():
    call = {"action": "register", "type": "hive", "ip": "127.0.0.1", "port": PORT}
    if MISTAKE == "wrong-field":
        call["address"] = call.pop("ip")
    if MISTAKE == "wrong-ip":
        call["ip"] = "my-laptop"
    host, port = os.environ["BOTYARD_DISCOVERY"].split(":")
    with socket.create_connection((host, int(port))) as discovery:
        discovery.sendall(json.dumps(call).encode())
        if discovery.recv(99).strip() == b"ERROR" and MISTAKE != "ignores-error":
            sys.exit(1)


server = socket.create_server(("127.0.0.1", 0 if MISTAKE == "wrong-port" else PORT))
for _ in range(2 if MISTAKE == "registers-twice" else 1):
    register()
while True:
    with server.accept()[0] as connection:
        body = (
            connection.recv(4096) if MISTAKE == "short-read" else connection.makefile().readline()
        )
        request = json.loads(body)
        if request["action"] == "quit":
            if MISTAKE == "ignores-quit":
                continue
            break
        if MISTAKE == "never-answers":
            time.sleep(60)
        count = 2 if MISTAKE == "two-moves" else request["count"]
        connection.sendall(json.dumps(["H"] * count).encode())
    if MISTAKE == "one-connection":
        break
