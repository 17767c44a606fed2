import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

interface Payload {
  id: string;
  records: { key: string }[];
}

/** An HTTP receiver that writes down each wake that reaches it whole. */
export async function startReceiver() {
  const server = createServer(async (request, response) => {
    const wake = (await json(request).catch(() => undefined)) as Payload | undefined;
    if (!wake) return;
    receiver.log.push({ id: wake.id, keys: wake.records.map(({ key }) => key) });
    await receiver.atWork?.();
    response.writeHead(204).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const receiver = {
    target: {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      secret: `whsec_${btoa("a secret of thirty-two bytes....")}`,
    },
    log: [] as { id: string; keys: string[] }[],
    keys: (): string[] => receiver.log.flatMap(({ keys }) => keys),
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
    close: () => new Promise((closed) => server.close(closed).closeAllConnections()),
  };
  return receiver;
}
