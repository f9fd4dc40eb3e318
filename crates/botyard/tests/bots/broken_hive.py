"""A hive in the bare dialect that makes the one mistake named by its argument."""

import itertools
import json
import os
import socket
import sys
import time
import traceback

MISTAKE = sys.argv[1]
PORT = int(os.environ["BOTYARD_PORT"])


def wrap(body, stage):
    """Gives the bytes of a message. `stage` is "registration" or "answer"."""
    header = json.dumps({"content-length": len(body)})
    starts = {
        f"little-endian-{stage}": len(header).to_bytes(2, "little") + header.encode(),
        f"four-byte-{stage}": len(header).to_bytes(4, "big") + header.encode(),
        f"http-{stage}": b"POST / HTTP/1.1\r\n\r\n",
    }
    return starts.get(MISTAKE, b"") + body.encode()


def register(ip="127.0.0.1"):
    call = {"action": "register", "type": "hive", "ip": ip, "port": PORT}
    if MISTAKE == "wrong-field":
        call["address"] = call.pop("ip")
    host, port = os.environ["BOTYARD_DISCOVERY"].split(":")
    with socket.create_connection((host, int(port))) as discovery:
        discovery.sendall(wrap(json.dumps(call), "registration"))
        return discovery.recv(99).strip()


def read(connection):
    if MISTAKE.startswith("reads-"):
        return connection.recv(int(MISTAKE.removeprefix("reads-")))
    if MISTAKE == "waits-for-close":
        return connection.makefile().read()
    return connection.makefile().readline()


def answer(round_number, count):
    if MISTAKE == "never-answers" or (MISTAKE == "hangs-in-round-2" and round_number == 2):
        time.sleep(60)
    if MISTAKE == "slow" or (MISTAKE == "slow-once" and round_number == 7):
        time.sleep(1.4)
    if MISTAKE == "crashes-in-round-2" and round_number == 2:
        raise ValueError("no plan")
    if MISTAKE == "hides-its-crash":
        try:
            raise ValueError("no plan")
        except ValueError:
            traceback.print_exc()
            sys.exit(0)
    if MISTAKE == "crashes-in-a-crowd" and count > 10:
        raise IndexError("too many ants")
    moves = ["H"] * (2 if MISTAKE == "two-moves" else count)
    if MISTAKE == "unfinished":
        return json.dumps(moves)[:-1]
    return str(moves) if MISTAKE == "repr" else json.dumps(moves)


server = socket.create_server(("127.0.0.1", 0 if MISTAKE == "wrong-port" else PORT))
verdict = register("my-laptop" if MISTAKE == "wrong-ip" else "127.0.0.1")
if verdict == b"ERROR" and MISTAKE != "ignores-error":
    sys.exit(1)
if MISTAKE == "registers-twice":
    register()
if MISTAKE == "registers-again-wrongly":
    register("my-laptop")
if MISTAKE == "no-loop":
    server.close()
    time.sleep(0.5)
    sys.exit(0)
if MISTAKE == "never-accepts":
    time.sleep(1.5)
    sys.exit(0)

for round_number in itertools.count(1):
    with server.accept()[0] as connection:
        request = json.loads(read(connection))
        if request["action"] == "quit" and MISTAKE != "crashes-on-quit":
            if MISTAKE == "ignores-quit":
                continue
            break
        connection.sendall(wrap(answer(round_number, request["count"]), "answer"))
        if MISTAKE == "unfinished":
            connection.recv(1)
    if MISTAKE == "one-connection":
        break
