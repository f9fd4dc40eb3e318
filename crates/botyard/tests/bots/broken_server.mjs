// An empire bot on HTTP that makes the one mistake named by its argument.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const mistake = process.argv[2];
const pass = JSON.stringify({ type: "pass" });
let turns = 0;

const server = createServer(async (incoming, response) => {
  const request = JSON.parse(await text(incoming));
  if (request === "gameover" || request.yourid) {
    response.end(JSON.stringify({ name: mistake }));
    return;
  }
  turns += 1;
  if (mistake === "forgets-map") console.log(request.map.length, "roads");
  if (mistake === "no-plan" && turns === 2) console.log(request.map, request.plan.length);
  if (mistake === "hangs-once" && turns === 2) return;
  if (mistake === "no-end-with-length") response.setHeader("Content-Length", pass.length);
  if (mistake.startsWith("no-end")) {
    response.write(pass);
  } else {
    response.end(pass);
  }
});
server.listen(Number(process.env.BOTYARD_PORT), "127.0.0.1");
