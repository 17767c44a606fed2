import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";

// A grandchild that ignores SIGTERM does the waiting. All three hold the socket, so it closes only when all are gone.
const SCRIPT = `exec 3<>/dev/tcp/127.0.0.1/$0
{ echo "$LINEAR_INBOX_CONSUMER $LINEAR_INBOX_SESSION"; cat; } >&3
( trap '' TERM HUP INT; (read -r code <&3 && exit "$code") & wait $! ) & wait $!`;

/**
 * A command that reports to the test over loopback, so that it can be counted while it lives. It hands its
 * input to `work`, and exits with the code that this gives.
 */
export async function startCommands(work: (input: string) => Promise<number>) {
  const lanes = new Map<Socket, string | undefined>();
  const overlaps: string[] = [];
  let most = 0;
  const server = createServer((socket) => {
    lanes.set(socket, undefined);
    const lines = createInterface(socket);
    const ended = (): void => void lanes.delete(socket);
    lines.on("close", ended).on("error", ended);
    lines.once("line", (lane) => {
      if ([...lanes.values()].includes(lane)) overlaps.push(lane);
      lanes.set(socket, lane);
      most = Math.max(most, lanes.size);
      lines.once("line", async (input) => socket.write(`${await work(input)}\n`));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    exec: ["bash", "--norc", "-c", SCRIPT, String((server.address() as AddressInfo).port)],
    /** One entry for each command of which some process is alive. */
    live: (): object[] => [...lanes.keys()],
    mostAtOnce: (): number => most,
    /** The consumer and session of each command that started beside another of its lane. */
    overlaps,
    close(): void {
      server.close();
      for (const socket of lanes.keys()) socket.destroy();
    },
  };
}
