import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * A TCP relay in front of a Postgres URL, which holds each answer back for `delayMs`. It counts a round trip
 * each time a connection's client speaks after the server has, and a packet for each read on either side.
 */
export async function startRelay(scope, database) {
  const url = new URL(database);
  const upstream = { host: url.hostname, port: Number(url.port || 5432), noDelay: true };
  const relay = { database, delayMs: 0, roundTrips: 0, packets: 0 };
  const clients = new Set();

  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect(upstream);
    const later = (act) => (relay.delayMs > 0 ? setTimeout(act, relay.delayMs) : act());
    let isAnswered = true;
    clients.add(client);
    client.on("data", (chunk) => {
      relay.packets++;
      if (isAnswered) relay.roundTrips++;
      isAnswered = false;
      server.write(chunk);
    });
    server.on("data", (chunk) => {
      relay.packets++;
      isAnswered = true;
      later(() => client.write(chunk));
    });
    // An error is followed by `close`, which the other side then sees.
    client.on("error", () => {}).on("close", () => server.end());
    server.on("error", () => {}).on("close", () => later(() => client.end()));
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  scope.defer(() => {
    listener.close();
    for (const client of clients) client.destroy();
  });
  url.host = `127.0.0.1:${listener.address().port}`;
  relay.database = url.href;
  return relay;
}
