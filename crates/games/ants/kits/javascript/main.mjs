// The ants protocol: registers, and answers rounds until it is told to quit.
// Your own ideas go into strategy.mjs. To play at a host: node main.mjs HOST:PORT

import { on, once } from "node:events";
import { connect, createServer } from "node:net";

import { Hive } from "./strategy.mjs";

/** @import { AddressInfo, Server, Socket } from "node:net" */

const NAME = "my-bot";

/**
 * A message is the length of its header in two bytes, the header, and the body.
 * @param {string} body
 * @param {string} contentType
 */
function framed(body, contentType) {
  const header = JSON.stringify({
    byteorder: "little",
    "content-type": contentType,
    "content-encoding": "utf-8",
    "content-length": Buffer.byteLength(body),
  });
  const length = Buffer.alloc(2);
  length.writeUInt16BE(header.length);
  return Buffer.concat([length, Buffer.from(header + body)]);
}

/**
 * Reads one message, which may arrive in pieces, and gives its body.
 * @param {Socket} socket
 */
async function receive(socket) {
  let bytes = Buffer.alloc(0);
  for await (const piece of socket.iterator({ destroyOnReturn: false })) {
    bytes = Buffer.concat([bytes, piece]);
    if (bytes.length < 2) continue;
    const bodyStart = 2 + bytes.readUInt16BE();
    if (bytes.length < bodyStart) continue;
    const header = JSON.parse(bytes.toString("utf8", 2, bodyStart));
    const bodyEnd = bodyStart + header["content-length"];
    if (bytes.length >= bodyEnd) return bytes.toString("utf8", bodyStart, bodyEnd);
  }
  throw new Error("the other side hung up");
}

/**
 * Each request comes on a connection of its own.
 * @param {Server} server
 */
async function answerRounds(server) {
  const hive = new Hive();
  for await (const [socket] of on(server, "connection")) {
    const request = JSON.parse(await receive(socket));
    const isOver = request.action === "quit";
    // A referee that has stopped waiting just asks again.
    socket.on("error", console.error);
    const reply = isOver ? "OK" : JSON.stringify(hive.moves(request.ants));
    socket.end(framed(reply, "text/plain"));
    // The socket closes only when it has been read to its end.
    socket.resume();
    if (isOver) {
      console.log(request.reason);
      return;
    }
  }
}

let ownPort = Number(process.env.BOTYARD_PORT ?? 0);

/** @param {string} discovery */
async function play(discovery) {
  const { hostname, port: discoveryPort } = new URL(`tcp://${discovery}`);
  // An IPv6 host is written in brackets, as in [::1]:61111.
  const host = hostname.replace(/[[\]]/g, "");
  // A name such as localhost can have several addresses, of which only one answers.
  const socket = connect({ host, port: Number(discoveryPort), autoSelectFamily: true });
  await once(socket, "connect");
  // The address that reaches the discovery service is the one that it can call back.
  const server = createServer();
  server.listen(ownPort, socket.localAddress);
  await once(server, "listening");
  const match = answerRounds(server);
  const { address: ip, port } = /** @type {AddressInfo} */ (server.address());
  // A host tells bots of one name apart by their ports, so the port stays the same.
  ownPort = port;
  const registration = { action: "register", type: "hive", ip, port, name: NAME };
  socket.write(framed(JSON.stringify(registration), "text/json"));
  const answer = await receive(socket);
  if (answer === "ERROR") throw new Error("the discovery service refused the registration");
  socket.destroy();
  await match;
  server.close();
}

const host = process.argv[2];
try {
  // At a host, the bot joins again after each match.
  do {
    await play(host ?? process.env.BOTYARD_DISCOVERY ?? "127.0.0.1:61111");
  } while (host);
} catch (error) {
  console.error(error);
  process.exit(1);
}
