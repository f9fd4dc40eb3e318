"""An empire bot on HTTP that makes the one mistake named by its argument."""

import json
import os
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MISTAKE = sys.argv[1]


def answer(request):
    """Gives the status and the body."""
    if MISTAKE == "wrong-path":
        return 404, None
    if request == "gameover":
        if MISTAKE == "crashes-on-gameover":
            raise TypeError("not a turn")
        return {"strict-parser": 400, "fails-on-gameover": 500}.get(MISTAKE, 200), None
    if "yourid" in request:
        return 200, {"name": MISTAKE}
    round_number = request["round_number"]
    if MISTAKE == "forgets-map":
        print(len(request["map"]), "roads")
    if MISTAKE == "fails-from-round-2" and round_number >= 2:
        return 500, None
    if MISTAKE == "slow" and round_number == 2:
        time.sleep(1.4)
    return 200, {"type": "pass"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        status, body = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        data = json.dumps(body).encode() if body else b""
        self.send_response(status)
        self.send_header("Content-Length", len(data) + (MISTAKE == "wrong-length"))
        self.end_headers()
        self.wfile.write(data)
        if MISTAKE == "wrong-length":
            self.rfile.read(1)

    def log_message(self, *_):
        pass


if MISTAKE == "no-post":
    del Handler.do_POST
ThreadingHTTPServer(("127.0.0.1", int(os.environ["BOTYARD_PORT"])), Handler).serve_forever()
