// The empire protocol: an HTTP server that answers each request with one command.
// Your own ideas go into strategy.mjs. To play at a host: node main.mjs HOST:PORT

import { createServer } from "node:http";
import { text } from "node:stream/consumers";

import { Empire } from "./strategy.mjs";

const NAME = "my-bot";
const host = process.argv[2];

/** @type {Empire} */
let empire;

/** Asks the host for a seat in its next match. */
async function join() {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`listening on port ${port}`);
  if (!host) return;
  try {
    const answer = await fetch(`http://${host}/join`, {
      method: "POST",
      body: JSON.stringify({ port, name: NAME }),
    });
    console.log(await answer.text());
    if (!answer.ok) process.exit(1);
  } catch {
    console.error(`no host at ${host}`);
    process.exit(1);
  }
}

const server = createServer(async (incoming, response) => {
  const request = JSON.parse(await text(incoming));
  if (request === "gameover") {
    response.end("{}", join);
  } else if (request.yourid) {
    empire = new Empire(request);
    response.end(JSON.stringify({ name: NAME }));
  } else {
    response.end(JSON.stringify(empire.command(request)));
  }
});

// A host calls from another machine, and can be told any free port.
const usualPort = host ? 0 : 8000;
// With no address, the server listens on all of them, IPv4 and IPv6.
const ip = host ? undefined : "127.0.0.1";
server.listen(Number(process.env.BOTYARD_PORT ?? usualPort), ip, join);
