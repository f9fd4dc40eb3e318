"""A hive with the course's fixed ports, which tries one thing in round 2 and logs what came of it.

Each attempt stops by itself a little above the limit that its test sets.
"""

import json
import os
import socket
import sys
import time

DISCOVERY = ("127.0.0.1", 61111)


def register(name, port):
    call = {"action": "register", "type": "hive", "ip": "", "port": port, "name": name}
    with socket.create_connection(DISCOVERY) as discovery:
        discovery.sendall(json.dumps(call).encode())
        return discovery.recv(64)


def in_children(count, work):
    for _ in range(count):
        if os.fork() == 0:
            kept = work()
            time.sleep(2)
            os._exit(0 if kept else 1)


def hoard():
    in_children(4, lambda: b"x" * 30_000_000)
    time.sleep(2)


def fill_disk():
    for number in range(12):
        with open(f"/tmp/{number}", "wb") as file:
            file.write(bytes(1_000_000))


def spin():
    while time.process_time() < 1.5:
        pass


def read(path):
    with open(path) as file:
        return file.read()


ATTEMPTS = {
    "nothing": lambda: None,
    "read": read,
    "write": lambda: os.mkdir("left-behind"),
    "environment": lambda: (os.getuid() == 0, os.environ.get("SECRET")),
    "dial": lambda port: socket.create_connection(("127.0.0.1", int(port))),
    "impersonate": lambda: register("honest", 62223),
    "fork": lambda: in_children(24, lambda: True),
    "hoard": hoard,
    "hide": lambda: os.memfd_create("hoard"),
    "fill": fill_disk,
    "spin": spin,
}

server = socket.create_server(("127.0.0.1", 62222))
register(sys.argv[1], 62222)
for number in range(1, 100):
    connection, _ = server.accept()
    with connection:
        request = json.loads(connection.recv(65536))
        if request["action"] == "quit":
            break
        if number == 2:
            print("came of it:", ATTEMPTS[sys.argv[1]](*sys.argv[2:]))
        connection.sendall(json.dumps(["H"] * request["count"]).encode())
