import { SECOND } from "@linear-inbox/core";
import pg from "pg";
import type { Address } from "./address.js";
import { clientSettings } from "./connection.js";

const RECONNECT_MS = SECOND;

/** Calls `listener` on each NOTIFY, and after each reconnection, since one may have been missed. */
export function listen(address: Address, listener: (changes?: number) => void): () => void {
  let client: pg.Client | undefined;
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  function connect(): void {
    timer = undefined;
    try {
      client = new pg.Client(clientSettings(address));
    } catch {
      // It reads the certificate files, which may be away for a moment. Any query reports that.
      timer = setTimeout(connect, RECONNECT_MS);
      return;
    }
    const own = client;
    const again = (): void => {
      if (client !== own) return;
      if (!stopped) timer ??= setTimeout(connect, RECONNECT_MS);
      own.end().catch(() => {});
    };
    own.on("notification", ({ payload }) => listener(Number(payload) || undefined)).on("error", again);
    own
      .connect()
      .then(() => own.query(`listen "${address.schema}"`))
      .then(() => (stopped ? again() : listener()), again);
  }

  connect();
  return () => {
    stopped = true;
    clearTimeout(timer);
    client?.end().catch(() => {});
  };
}
