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
 * A message may arrive in pieces.
 * @param {Socket} socket
 */
async function receive(socket) {
  let bytes = Buffer.alloc(0);
  for await (const piece of socket.iterator({ destroyOnReturn: false })) {
    bytes = Buffer.concat([bytes, piece]);
    const start = bytes.length < 2 ? Infinity : 2 + bytes.readUInt16BE();
    if (bytes.length < start) continue;
    const end = start + JSON.parse(bytes.toString("utf8", 2, start))["content-length"];
    if (bytes.length >= end) return bytes.toString("utf8", start, end);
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
    socket.end(framed(isOver ? "OK" : JSON.stringify(hive.moves(request.ants)), "text/plain")).resume();
    if (isOver) return console.log(request.reason);
  }
}

/** @param {string} discovery */
async function play(discovery) {
  const { hostname, port: discoveryPort } = new URL(`tcp://${discovery}`);
  // An IPv6 host is written in brackets, as in [::1]:61111.
  const host = hostname.replace(/[[\]]/g, "");
  // A name such as localhost can have several addresses, of which only one answers.
  const socket = connect({ host, port: Number(discoveryPort), autoSelectFamily: true });
  await once(socket, "connect");
  // The address that reaches the discovery service is the one that it can call back.
  const server = createServer().listen(Number(process.env.BOTYARD_PORT ?? 0), socket.localAddress);
  await once(server, "listening");
  const match = answerRounds(server);
  const { address: ip, port } = /** @type {AddressInfo} */ (server.address());
  socket.write(
    framed(JSON.stringify({ action: "register", type: "hive", ip, port, name: NAME }), "text/json"),
  );
  if ((await receive(socket)) === "ERROR") throw new Error("the discovery service refused the registration");
  socket.destroy();
  await match;
  server.close();
}

const host = process.argv[2];
try {
  do await play(host ?? process.env.BOTYARD_DISCOVERY ?? "127.0.0.1:61111");
  while (host);
} catch (error) {
  console.error(error);
  process.exit(1);
}
