import { InboxError, messageOf, type Source } from "@linear-inbox/core";
import { receiveWebhook } from "@linear-inbox/runner";
import { sourceOf } from "./arguments.js";
import type { Host } from "./host.js";

export type Handler = (request: Request) => Promise<Response>;

const MAX_BODY_BYTES = 1_000_000;

function answer(status: number, text: string, headers: Record<string, string> = {}): Response {
  return new Response(`${text}\n`, { status, headers });
}

/** Undefined as soon as it is known to be too large. */
async function readBody(request: Request): Promise<Uint8Array | undefined> {
  if (Number(request.headers.get("content-length")) > MAX_BODY_BYTES) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function withWebhook({ settings }: Host, name: string | undefined): Source[] {
  return settings.sources.filter((source) => source.webhook && source.name === (name ?? source.name));
}

/** Takes one source's deliveries. It follows reloads, so the source is looked up for each. */
export function webhookHandler(
  host: Host,
  given: string | undefined,
  requestPoll: (source: Source) => void,
): Handler {
  const { logger } = host.runtime;
  const [first, second] = withWebhook(host, sourceOf(given));
  if (!first || second) {
    throw new InboxError("usage", first ? "several sources have a webhook" : "no such source has a webhook", {
      fix: first ? "Name one." : "Give the source webhook: { secret }.",
    });
  }

  return async (request) => {
    const [source] = withWebhook(host, first.name);
    const webhook = source?.webhook;
    if (!source || !webhook) return answer(404, "This webhook is off.");
    if (request.method !== "POST") return answer(405, "Only POST.", { allow: "POST" });
    const body = await readBody(request).catch(() => null);
    if (body === null) return answer(400, "The body could not be read.");
    if (!body) return answer(413, `The body is over ${MAX_BODY_BYTES} bytes.`, { connection: "close" });
    try {
      const { headers } = request;
      const { status, reason } = await host.tasks.run(undefined, (signal) =>
        receiveWebhook(host, { source, webhook, body, headers, signal }),
      );
      if (status === 200) requestPoll(source);
      logger[status === 200 ? "info" : "warn"](
        `${source.name}: webhook: ${status === 200 ? "" : "refused: "}${reason}`,
      );
      return answer(status, status === 200 ? "OK" : reason);
    } catch (error) {
      logger.warn(`${source.name}: webhook: left for the sender to repeat: ${messageOf(error)}`);
      requestPoll(source);
      return answer(503, "Not stored. Send it again.");
    }
  };
}
