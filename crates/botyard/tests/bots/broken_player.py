"""An empire bot on stdio that makes the one mistake named by its argument."""

import json
import sys

MISTAKE = sys.argv[1]


def answer(request):
    if "yourid" in request:
        return {"name": MISTAKE}
    is_first = "last_command_status" not in request
    if MISTAKE == "debug-print":
        print("thinking about round", request["round_number"])
    if MISTAKE == "forgets-map":
        print(len(request["map"]), "roads", file=sys.stderr)
    if MISTAKE == "crashes-in-round-2" and request["round_number"] == 2:
        raise ValueError("no plan")
    if MISTAKE == "never-passes" or (is_first and request["round_number"] == 1):
        return {"type": "buy_upgrade", "upgradeid": 1}
    if MISTAKE == "out-of-phase" and request.get("last_command_status") == "OK":
        start, end = next(edge for edge in request["map"] if edge[0] == request["units"][0][2])
        return {"type": "move", "unitid": "1_1_1", "from": start, "to": end}
    return {"type": "pass"}


for line in sys.stdin:
    if json.loads(line) != "gameover":
        print(json.dumps(answer(json.loads(line))), flush=MISTAKE != "unflushed")
