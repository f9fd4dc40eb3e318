// Puts Caddy with TLS in front of a contest.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";

import { pathOf, writeFile } from "./harness.mjs";

export const CERTIFICATE = pathOf("certificate.pem");
const KEY = pathOf("key.pem");

function makeCertificate() {
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost";
  const extensions = ["subjectAltName=DNS:localhost", "basicConstraints=CA:FALSE"];
  const flags = extensions.flatMap((extension) => ["-addext", extension]);
  const files = ["-keyout", KEY, "-out", CERTIFICATE];
  execFileSync("openssl", [...request.split(" "), ...flags, ...files], { stdio: "pipe" });
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts Caddy on loopback alone. Gives its URL, and a function that stops it. */
export async function startCaddy(contestAddress) {
  makeCertificate();
  const url = `https://localhost:${await freePort()}`;
  const options = "{\n admin off\n auto_https off\n ocsp_stapling off\n}";
  const tls = `tls "${CERTIFICATE}" "${KEY}"`;
  const site = `${url} {\n bind 127.0.0.1\n ${tls}\n reverse_proxy ${contestAddress}\n}`;
  writeFile("Caddyfile", `${options}\n${site}\n`);

  const home = pathOf("caddy");
  const env = { PATH: process.env.PATH, HOME: home };
  const caddy = spawn("caddy", ["run"], {
    cwd: pathOf(""),
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const stop = () => caddy.kill("SIGKILL") && once(caddy, "exit");
  let log = "";
  for await (const line of createInterface({ input: caddy.stderr })) {
    log += `${line}\n`;
    if (!line.includes("serving initial configuration")) continue;
    setImmediate(() => caddy.stderr.resume());
    return { url, stop };
  }
  throw new Error(`Caddy did not start:\n${log}`);
}
