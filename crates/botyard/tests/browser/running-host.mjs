// A host with `--watch`, the bots that join it, and what it has stored.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";

import { pathOf, start, writeFile } from "./harness.mjs";

/** Settings for matches that are on screen for a second or two. */
export const SHORT = {
  ants: ["--set", "rounds=12", "--set", "timeout=30s"],
  empire: ["--set", "rounds=2", "--set", "timeout=30s", "--set", "round_length=60s"],
  "ao-effect": ["--set", "wait=2s", "--set", "duration=2s"],
};

// It enters every round.
writeFile(
  "enter.lua",
  `local function enter()
    Send({ Target = Game, Action = "Register" })
    Send({ Target = Game, Action = "RequestTokens" })
    Send({ Target = Game, Action = "Transfer", Recipient = Game, Quantity = "1000" })
  end
  Handlers.add("Enter", function(msg) return msg.Event == "Started-Waiting-Period" end, enter)
  enter()`,
);

export class RunningHost {
  /** Starts a host whose folder has this name, or one that keeps nothing. */
  static async start(game, folder, { flags = [], listen = "127.0.0.2:0", watchPort = 0 } = {}) {
    const ports = ["--listen", listen, "--watch-port", `${watchPort}`];
    const out = folder ? ["--out", folder] : ["--no-keep"];
    const host = new RunningHost();
    Object.assign(host, { game, folder });
    host.command = start("host", game, "--watch", ...out, ...ports, ...flags);
    host.url = await host.command.waitFor("watch at ");
    host.address = await host.command.waitFor("listening on ");
    // A host whose messages nobody reads would stop once the pipe is full.
    host.finished = host.command.waitFor("the viewer stays open").catch(() => {});
    return host;
  }

  /** Starts a built-in bot, or for `ao-effect` one that only enters the rounds. */
  join(name, level = "greedy", ...flags) {
    const { game, address } = this;
    if (game !== "ao-effect") {
      return start("bot", game, level, "--discovery", address, "--name", name, ...flags);
    }
    return start("aos", name, "--fresh", "--connect", address, "--load", "enter.lua");
  }

  /** Sends raw bytes to the game's port from this address, and gives all that comes back. */
  async send(bytes, localAddress = "127.0.0.1") {
    const [host, port] = this.address.split(":");
    const socket = connect({ host, port: Number(port), localAddress });
    await once(socket, "connect");
    socket.write(bytes);
    return Buffer.concat(await socket.toArray()).toString();
  }

  /** Joins an arena with this first frame, and gives the socket with the host's `welcome`. */
  async greet(hello) {
    const [host, port] = this.address.split(":");
    const socket = connect({ host, port: Number(port) });
    socket.on("error", () => {});
    socket.write(
      "GET / HTTP/1.1\r\nHost: host\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
    );
    await once(socket, "data");
    /** Sends a text frame of up to 125 bytes, with a mask of zeros. */
    socket.sendFrame = (message) => {
      const text = Buffer.from(JSON.stringify(message));
      socket.write(Buffer.from([0x81, 0x80 | text.length, 0, 0, 0, 0, ...text]));
    };
    socket.sendFrame(hello);
    const [frames] = await once(socket, "data");
    socket.welcome = JSON.parse(`${frames}`.match(/\{".*?\}/)[0]);
    return socket.unref();
  }

  /** The finished matches, in the order in which they ended. */
  get records() {
    const text = readFileSync(pathOf(`${this.folder}/results.jsonl`), "utf8");
    return text.split("\n").slice(0, -1).map(JSON.parse);
  }

  get standings() {
    return JSON.parse(readFileSync(pathOf(`${this.folder}/standings.json`), "utf8")).standings;
  }

  replayOf(number) {
    return `${this.folder}/match-${`${number}`.padStart(4, "0")}.replay`;
  }
}

export function post(path, body) {
  return `POST ${path} HTTP/1.1\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}
