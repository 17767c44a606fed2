import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A TCP proxy on loopback in front of a Postgres server, so that a test can cut its own connections and no others. */
export async function startProxy(database: string) {
  const target = new URL(database);
  const sockets = new Set<Socket>();
  const server = createServer((client) => {
    if (proxy.down) return void client.destroy();
    const upstream = connect(Number(target.port || 5432), target.hostname);
    for (const socket of [client, upstream]) {
      sockets.add(socket.setNoDelay());
      socket.on("error", () => {});
      socket.on("close", () => {
        sockets.delete(socket);
        client.destroy();
        upstream.end();
      });
    }
    upstream.pipe(client);
    client.on("data", (bytes) => {
      const verdict = proxy.inspect?.(bytes.toString("latin1"));
      if (verdict !== "cut before") upstream.write(bytes);
      if (verdict) client.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const url = new URL(database);
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  url.searchParams.set("sslmode", "disable");
  const proxy = {
    url: url.href,
    /** While set, each new connection is dropped. */
    down: false,
    /** Sees what a client sends, and may cut its connection before or after the server gets it. */
    inspect: undefined as ((sent: string) => "cut before" | "cut after" | undefined) | undefined,
    cut(): void {
      for (const socket of sockets) socket.destroy();
    },
    close(): void {
      server.close();
      proxy.cut();
    },
  };
  return proxy;
}
