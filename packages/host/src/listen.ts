import { InboxError, messageOf, SECOND } from "@linear-inbox/core";
import type { Handler } from "./webhook.js";

export interface Listener {
  /** With the port that was really given, and no path. */
  url: string;
  close(): Promise<void>;
}

const REQUEST_MS = 15 * SECOND;
/** What requests in progress get, after which their connections are cut. */
const CLOSE_MS = 500;

/** Serves a handler over HTTP. Nothing for that is loaded until here. */
export async function listen(handler: Handler, host: string, port: number): Promise<Listener> {
  const [{ createServer }, { getRequestListener }] = await Promise.all([
    import("node:http"),
    import("@hono/node-server"),
  ]);
  const server = createServer(
    { requestTimeout: REQUEST_MS, headersTimeout: REQUEST_MS },
    getRequestListener(handler, { overrideGlobalObjects: false }),
  );
  await new Promise<void>((resolve, reject) => server.on("error", reject).listen(port, host, resolve)).catch(
    (error) => {
      throw new InboxError("network", `cannot listen on ${host}:${port}: ${messageOf(error)}`, {
        fix: "Choose another port, or stop what is using this one.",
      });
    },
  );
  const address = server.address();
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${typeof address === "object" ? address?.port : port}`,
    close: () =>
      new Promise((resolve) => {
        const timer = setTimeout(() => server.closeAllConnections(), CLOSE_MS);
        server.close(() => resolve(clearTimeout(timer)));
      }),
  };
}
