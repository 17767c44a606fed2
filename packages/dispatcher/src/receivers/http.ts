import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import {
  type Clock,
  type Given,
  type HttpTarget,
  type Receipt,
  type Receiver,
  readResult,
  SECOND,
  withDeadline,
} from "@linear-inbox/core";
import { ProxyError, tunnelFor } from "@linear-inbox/network";
import { Webhook } from "standardwebhooks";

const CONNECT_MS = 10 * SECOND;
const TELL_MS = 30 * SECOND;
const MAX_ANSWER_BYTES = 1_000_000;

interface Asking {
  signal: AbortSignal;
  /** Absent if the message has no result. */
  postsReply?: boolean;
}

function receiptOf(status: number): Receipt {
  if (status === 202) return { state: "delivered" };
  if (status >= 200 && status < 300) return { state: "consumed" };
  const refused = status === 503 || (status >= 400 && status < 500);
  return { state: refused ? "unavailable" : "uncertain", error: `HTTP ${status}` };
}

const isJson = ({ headers }: IncomingMessage): boolean =>
  /^application\/([\w.-]+\+)?json\s*(;|$)/i.test(headers["content-type"] ?? "");

/** A body that is not JSON gives nothing. Whatever the body, the wake is consumed. */
async function readBody(response: IncomingMessage, postsReply: boolean): Promise<Given> {
  const unread = (why: string): Given =>
    postsReply ? { reply: `[The receiver's answer ${why}.]` } : { leftOut: [`the response ${why}.`] };
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of response) {
      size += chunk.length;
      if (size > MAX_ANSWER_BYTES) return unread(`was over ${MAX_ANSWER_BYTES} bytes, and was not read`);
      chunks.push(chunk);
    }
    return readResult(JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))), postsReply);
  } catch (error) {
    return error instanceof SyntaxError ? {} : unread("broke off, and could not be read");
  }
}

/** Not `fetch`: that gives up on an answer after five minutes, and cannot tell whether it ever connected. */
async function post(
  url: URL,
  headers: Record<string, string>,
  body: string,
  { signal, postsReply }: Asking,
): Promise<Receipt> {
  const secure = url.protocol === "https:";
  const { request } = await (secure ? import("node:https") : import("node:http"));
  let tunnel: Socket | undefined;
  try {
    tunnel = await tunnelFor(url, signal);
  } catch (error) {
    const why =
      error instanceof ProxyError ? `${error.message}. ${error.fix}` : `${url.host}: not connected in time`;
    return { state: "unavailable", error: why };
  }
  // A connection of its own: a kept one that the receiver had just closed would make the wake uncertain.
  const connection = tunnel
    ? { createConnection: () => tunnel, defaultPort: secure ? 443 : 80 }
    : { agent: false };
  return new Promise((resolve) => {
    let connected = false;
    const call = request(url, { method: "POST", headers, signal, ...connection }, (response) => {
      const receipt = receiptOf(response.statusCode ?? 0);
      if (receipt.state === "consumed" && postsReply !== undefined && (postsReply || isJson(response)))
        resolve(readBody(response, postsReply).then((given) => ({ ...receipt, ...given })));
      else {
        resolve(receipt);
        response.destroy();
      }
    });
    const timer = setTimeout(() => call.destroy(new Error("connecting timed out")), CONNECT_MS);
    call.on("close", () => {
      clearTimeout(timer);
      // Such as after a 101, which is neither a response nor an error.
      resolve({ state: "uncertain", error: `${url.host}: closed without an answer` });
    });
    const onConnect = (): void => {
      connected = true;
      clearTimeout(timer);
    };
    if (tunnel) onConnect();
    else call.on("socket", (socket) => socket.once(secure ? "secureConnect" : "connect", onConnect));
    call.on("error", (error: NodeJS.ErrnoException) =>
      resolve({
        state: connected ? "uncertain" : "unavailable",
        error: `${url.host}: ${error.code ?? error.message}`,
      }),
    );
    call.end(body);
  });
}

export function httpReceiver({ url, secret }: HttpTarget, clock: Clock): Receiver {
  function send(id: string, message: object, asking: Asking): Promise<Receipt> {
    const body = JSON.stringify(message);
    const sentAt = new Date(clock.now());
    const headers = {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(sentAt.getTime() / SECOND)),
      "webhook-signature": new Webhook(secret).sign(id, sentAt, body),
    };
    return post(new URL(url), headers, body, asking);
  }

  return {
    kind: "http",
    call: (payload, asking) => send(payload.id, payload, asking),
    async tell(message, signal) {
      // With no records, a receiver that takes it for a wake has nothing to do. Its own id keeps it from being dropped as a repeat.
      const prompt = `Stop the work on wake ${message.id}: ${message.reason}.\n`;
      const expired = (): Error => new Error("no answer");
      const receipt = await withDeadline({ clock, ms: TELL_MS, signal, expired }, (deadline) =>
        send(`${message.id}_stop`, { ...message, records: [], prompt }, { signal: deadline }),
      );
      if ("error" in receipt) throw new Error(receipt.error);
    },
  };
}
