// An empire bot on Node's http, whose first unit goes to and fro.

import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function answer(request) {
  if (request === "gameover" || request.last_command_status) return { type: "pass" };
  if (request.yourid) return { name: "node" };
  const from = request.units[0][2];
  return { type: "move", unitid: "1_1_1", from, to: from === "A" ? "B" : "A" };
}

const server = createServer(async (incoming, response) => {
  const request = await json(incoming);
  response.write(JSON.stringify(answer(request)));
  response.end();
});
server.listen(process.env.BOTYARD_PORT, "localhost");
