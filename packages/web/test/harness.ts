import { request } from "node:http";
import { type InboxOptions, linear, listen } from "@linear-inbox/host";
import { type WebOptions, webHandler } from "@linear-inbox/web";
import { onTestFinished } from "vitest";
import { type EngineName, newDatabase } from "../../../test/support/database.js";
import { feed } from "../../../test/support/feed.js";
import { newInbox, recordingLogger } from "../../../test/support/inbox.js";
import { newSimulator } from "../../../test/support/simulator.js";

export const TOKEN = "a-token-for-tests-only";

/** A consumer whose every wake ends uncertain. */
export const FAILING = { agent: { wake: () => Promise.reject(new Error("the agent crashed")) } };

interface Setting extends WebOptions, Pick<InboxOptions, "consumers"> {
  engine?: EngineName;
}

/** The page on loopback, over an inbox with a simulated Linear and a second source, past its baseline. */
export async function newSite({ consumers, engine = "sqlite", ...options }: Setting = {}) {
  const simulator = await newSimulator();
  const other = feed();
  const logger = recordingLogger();
  const sources = [linear({ apiKey: simulator.apiKey, apiUrl: simulator.url }), other];
  const inbox = await newInbox(await newDatabase(engine, { realTime: true }), { sources, consumers, logger });
  await inbox.sync();
  const { url, close } = await listen(webHandler(inbox, options), "127.0.0.1", 0);
  onTestFinished(close);

  /** Not `fetch`, which sets `Host` and `Sec-Fetch-*` by itself. */
  const send = (method: string, path: string, headers: Record<string, string>, body?: string) =>
    new Promise<{ status?: number; headers; text: string }>((resolve, reject) => {
      const sent = request(url + path, { method, headers, agent: false }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, headers: response.headers, text });
      });
      sent.on("error", reject).end(body);
    });
  const get = (path: string, headers = {}) => send("GET", path, headers);
  const post = (path: string, fields = {}, headers: Record<string, string> = { origin: url }) =>
    send("POST", path, headers, String(new URLSearchParams(fields)));

  return {
    simulator,
    other,
    inbox,
    logger,
    url,
    close,
    get,
    post,
    /** Posts, and gives the page that it redirects to. */
    act: async (path: string, fields = {}) => (await get((await post(path, fields)).headers.location)).text,
    /** Stores one comment for each text. */
    async receive(...bodies: string[]) {
      for (const body of bodies) {
        simulator.advance(1);
        simulator.comment({ body });
      }
      await inbox.sync();
    },
  };
}

export function seqsOf(page: string): number[] {
  return [...page.matchAll(/data-seq="(\d+)"/g)].map(([, seq]) => Number(seq));
}
