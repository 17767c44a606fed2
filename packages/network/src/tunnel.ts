import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";
import { formatDuration, SECOND, systemClock, withDeadline } from "@linear-inbox/core";
import { portOf, withoutBrackets } from "./no-proxy.js";
import { ProxyError, type ProxyServer } from "./proxy.js";

// Plain http is tunnelled too, so that no page of the proxy's is taken for the target's answer.

const TUNNEL_MS = 10 * SECOND;
const TRUST_FIX =
  "If the proxy has a certificate authority of its own, name its file in NODE_EXTRA_CA_CERTS.";

const nameOf = ({ origin, variable }: ProxyServer): string => `The proxy ${origin} (${variable})`;
const checkFix = ({ variable }: ProxyServer): string =>
  `Check that the proxy runs, and that ${variable} is right.`;

/** Only the code, since a message can quote what the proxy sent. */
function codeOf(error: unknown): string {
  if (!(error instanceof Error)) return "an unknown error";
  const code = "code" in error && typeof error.code === "string" ? error.code : error.name;
  return code === "ECONNRESET" ? "it closed the connection" : code;
}

function failure(proxy: ProxyServer, what: string, error: unknown): ProxyError {
  const code = codeOf(error);
  const untrusted = /CERT|SIGNATURE/.test(code);
  return new ProxyError(
    `${nameOf(proxy)} ${what}: ${code}`,
    untrusted ? TRUST_FIX : checkFix(proxy),
    !untrusted,
  );
}

function refusal(proxy: ProxyServer, target: URL, status: number): ProxyError {
  if (status === 407) {
    return new ProxyError(
      `${nameOf(proxy)} ${proxy.credentials ? "refused the user and password" : "wants a user and password"} (HTTP 407)`,
      `Set ${proxy.variable} to http://user:password@host:port. Only Basic authentication is supported.`,
    );
  }
  return new ProxyError(
    `${nameOf(proxy)} did not connect to ${target.host} (HTTP ${status})`,
    `Check that the proxy can reach ${target.hostname} and allows CONNECT to port ${portOf(target)}, or add that host to NO_PROXY.`,
    status >= 500,
  );
}

/** With TLS for `https`, inside `tunnel` if there is one. Whatever fails, no socket is left open. */
async function connectTo(url: URL, signal: AbortSignal, tunnel?: Socket): Promise<Socket> {
  const [host, port] = [withoutBrackets(url.hostname), Number(portOf(url))];
  const secure = url.protocol === "https:";
  const socket = secure
    ? connectTls({ host, port, socket: tunnel, servername: isIP(host) ? undefined : host })
    : connect({ host, port });
  // Until its user listens, an error would end the process.
  socket.on("error", () => {}).setNoDelay();
  try {
    await once(socket, secure ? "secureConnect" : "connect", { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    tunnel?.destroy();
    throw error;
  }
}

async function askProxy(proxy: ProxyServer, target: URL, signal: AbortSignal): Promise<IncomingMessage> {
  const path = `${target.hostname}:${portOf(target)}`;
  const headers = {
    host: path,
    connection: "keep-alive",
    ...(proxy.credentials && { "proxy-authorization": `Basic ${proxy.credentials}` }),
  };
  const socket = await connectTo(new URL(proxy.origin), signal);
  const asking = request({ method: "CONNECT", path, headers, signal, createConnection: () => socket });
  const [answer] = await once(asking.end(), "connect");
  return answer;
}

async function requestTunnel(proxy: ProxyServer, target: URL, signal: AbortSignal): Promise<Socket> {
  const { socket, statusCode = 0 } = await askProxy(proxy, target, signal).catch((error: unknown) =>
    Promise.reject(failure(proxy, "cannot be reached", error)),
  );
  if (statusCode >= 300) {
    socket.destroy();
    throw refusal(proxy, target, statusCode);
  }
  if (target.protocol !== "https:") return socket;
  return connectTo(target, signal, socket).catch((error: unknown) =>
    Promise.reject(failure(proxy, `gave no secure connection to ${target.host}`, error)),
  );
}

/** Rejects with a `ProxyError`, or the signal's reason. */
export function openTunnel(proxy: ProxyServer, target: URL, signal: AbortSignal): Promise<Socket> {
  const expired = (): Error =>
    new ProxyError(
      `${nameOf(proxy)} did not connect to ${target.host} within ${formatDuration(TUNNEL_MS)}`,
      checkFix(proxy),
    );
  return withDeadline({ clock: systemClock, ms: TUNNEL_MS, signal, expired }, (deadline) =>
    requestTunnel(proxy, target, deadline),
  );
}
