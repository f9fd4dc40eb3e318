"""The ao-effect protocol: enters every round, and keeps asking for the state to act on.

Your own ideas go into strategy.py. To play at a host: python3 main.py HOST:PORT
"""

from __future__ import annotations

import hashlib
import json
import os
import secrets
import signal
import sys
from pathlib import Path
from typing import Any

from strategy import Player, decide, log
from websocket_client import WebSocket

NAME = "my-bot"
# Any target that is no process reaches the game.
GAME = "game"
ASK_FOR_STATE = {"Target": GAME, "Action": "GetGameState"}
ENTER = [
    {"Target": GAME, "Action": "Register"},
    {"Target": GAME, "Action": "RequestTokens"},
    {"Target": GAME, "Action": "Transfer", "Recipient": GAME, "Quantity": "1000"},
]


def answer(message: dict[str, Any]) -> list[dict[str, str]]:
    """Gives the messages to send."""
    kind = message.get("Event") or message.get("Action")
    if kind == "Started-Waiting-Period":
        return ENTER
    if kind == "Started-Game":
        return [ASK_FOR_STATE]
    if kind == "Hit":
        log(f"hit for {message['Damage']}, with {message['Health']} health left")
    if kind == "GameState":
        states = json.loads(message["Data"])["Players"]
        rivals = {
            player: Player(state["x"], state["y"], state["health"], state["energy"])
            for player, state in states.items()
        }
        me = rivals.pop(message["Target"], None)
        if me:
            order = decide(me, rivals)
            return [{"Target": GAME, **order}, ASK_FOR_STATE] if order else [ASK_FOR_STATE]
    return []


def play_on_stdio() -> None:
    """Stdout is for the answers, so the log goes to stderr."""
    # Messages are UTF-8, and Windows would read text in another encoding.
    for line in sys.stdin.buffer:
        print(json.dumps(answer(json.loads(line))), flush=True)


def own_key() -> str:
    """Gives the secret by which a host knows this bot again after a restart.

    It is kept outside the bot's folder, so a copy that you hand in or share is another player.
    """
    this_bot = hashlib.sha256(os.fsencode(Path(__file__).resolve()) + NAME.encode()).hexdigest()
    key = secrets.token_hex(16)
    try:
        data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        file = data / "botyard" / "keys" / this_bot[:32]
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if file.exists() and (earlier := file.read_text()):
            return earlier
        file.write_text(key)
    except (OSError, RuntimeError) as error:
        log(f"cannot keep the bot's key, so a restart will be a new player: {error}")
    return key


def play_at(host: str) -> None:
    socket = WebSocket(host)
    socket.send(json.dumps({"name": NAME, "key": own_key()}))
    welcome = json.loads(socket.receive())
    if "error" in welcome:
        sys.exit(f"the host refused the bot: {welcome['error']}")
    log(f"joined as {welcome['name']}, with the id {welcome['id']}")
    if "link" in welcome:
        log(f"watch your rounds at {welcome['link']}")
    # After a restart, the bot may be in the middle of a round.
    socket.send(json.dumps([*ENTER, ASK_FOR_STATE]))
    while True:
        socket.send(json.dumps(answer(json.loads(socket.receive()))))


if __name__ == "__main__":
    if len(sys.argv) == 1:
        play_on_stdio()
    else:
        # On Windows, Python's own handling of Ctrl-C would wait until the next message comes.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            play_at(sys.argv[1])
        except OSError as error:
            sys.exit(f"no host at {sys.argv[1]}: {error}")
