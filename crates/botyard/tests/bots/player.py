"""An empire bot on http.server, whose first unit goes to and fro. Its argument is the protocol."""

import json
import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer


def answer(request):
    if request == "gameover" or "last_command_status" in request:
        return {"type": "pass"}
    if "yourid" in request:
        return {"name": "python"}
    at = request["units"][0][2]
    return {"type": "move", "unitid": "1_1_1", "from": at, "to": "B" if at == "A" else "A"}


class Handler(BaseHTTPRequestHandler):
    protocol_version = sys.argv[1]

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(answer(request)).encode()
        self.send_response(200)
        if self.protocol_version == "HTTP/1.1":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


HTTPServer(("localhost", int(os.environ["BOTYARD_PORT"])), Handler).serve_forever()
