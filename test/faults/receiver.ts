import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { startCommands } from "./commands.js";

interface Payload {
  id: string;
  consumer: string;
  resumed?: string;
  records: { key: string; event: string; data: { comment?: { body: string } } }[];
}

function parsed(input: string): Payload | undefined {
  try {
    return JSON.parse(input);
  } catch {
    return undefined;
  }
}

/** A receiver, over HTTP and as a command, that writes down each wake that reaches it whole. */
export async function startReceiver() {
  async function take(input: string): Promise<boolean> {
    const wake = parsed(input);
    if (!wake) return false;
    const { id, consumer, resumed, records } = wake;
    const texts = records.map(({ event, data }) => data.comment?.body ?? event);
    receiver.log.push({ id, consumer, resumed, keys: records.map(({ key }) => key), texts });
    await receiver.atWork?.();
    return true;
  }

  const server = createServer(async (request, response) => {
    if (await take(await text(request).catch(() => ""))) response.writeHead(204).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const commands = await startCommands(async (input) => ((await take(input)) ? 0 : 1));

  const receiver = {
    http: {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      secret: `whsec_${btoa("a secret of thirty-two bytes....")}`,
    },
    commands,
    log: [] as { id: string; consumer: string; resumed?: string; keys: string[]; texts: string[] }[],
    keys: (): string[] => receiver.log.flatMap(({ keys }) => keys),
    /** What a consumer was woken for: each comment's text, or else the record's event. */
    texts: (name = "agent"): string[] =>
      receiver.log.filter(({ consumer }) => consumer === name).flatMap(({ texts }) => texts),
    /** Awaited before each answer. */
    atWork: undefined as (() => unknown) | undefined,
    /** Keeps back the answer to the next wake until `release`. */
    hold: () =>
      new Promise<{ release(): void }>((held) => {
        receiver.atWork = () => {
          receiver.atWork = undefined;
          return new Promise<void>((release) => held({ release }));
        };
      }),
    close(): Promise<unknown> {
      commands.close();
      return new Promise((closed) => server.close(closed).closeAllConnections());
    },
  };
  return receiver;
}
