import { constants, createReadStream, fstatSync, openSync } from "node:fs";
import { Socket } from "node:net";
import { addAbortSignal, type Readable } from "node:stream";
import { InboxError } from "@linear-inbox/core";
import { MAX_SECRET_LENGTH } from "./pasted-secret.js";

/** A named pipe that is read as a file blocks a thread until someone writes, and the process then cannot exit. */
function open(path: string): Readable {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return fstatSync(fd).isFIFO() ? new Socket({ fd, writable: false }) : createReadStream(path, { fd });
}

/** Stops once the text is too long for a key, since a pipe or a device may never end. */
export async function readKeyFile(path: string, signal: AbortSignal): Promise<string> {
  try {
    let text = "";
    for await (const part of addAbortSignal(signal, open(path)).setEncoding("utf8")) {
      text += part;
      if (text.length > MAX_SECRET_LENGTH) break;
    }
    return text;
  } catch (error) {
    signal.throwIfAborted();
    const code = error instanceof Error && "code" in error ? error.code : "unknown";
    // The path is left out: a key pasted into the wrong setting would be shown with it.
    throw new InboxError("auth", `The API key file cannot be read (${code})`, {
      fix: /lin_(api|oauth)_\w+$/.test(path)
        ? "Its path looks like a key. Give a key as `api_key`."
        : "Check that the file exists and that this user may read it.",
    });
  }
}
