import { InboxError, type Logger, toFault } from "@linear-inbox/core";

export interface OutputOptions {
  /** The `--config` that this command was given, which the commands that it advises need too. */
  config?: string | undefined;
  json?: boolean | undefined;
  verbose?: boolean | undefined;
  quiet?: boolean | undefined;
  /** There are many JSON documents, so each takes one line. */
  follow?: boolean | undefined;
}

/** Text from Linear must not move the cursor, retitle the window or reorder what is shown. */
function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** JSON leaves these raw. A terminal obeys them, or a reader of lines takes them for a line's end. */
function escapeControls(json: string): string {
  return json.replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The reader of standard output has gone. */
class PipeClosed extends Error {}

function write(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => (error ? reject(new PipeClosed(error.message)) : resolve()));
  });
}

/** Everything that the command prints. */
export class Output {
  readonly json: boolean;
  readonly config: string | undefined;
  readonly logger: Logger;
  readonly #indent: number;
  #progressShown = false;

  constructor({ config, json = false, verbose = false, quiet = false, follow = false }: OutputOptions) {
    this.json = json;
    this.config = config;
    this.#indent = follow ? 0 : 2;
    const at = (shown: boolean, label: string) => (message: string) => shown && this.log(label + message);
    this.logger = {
      debug: at(verbose, ""),
      info: at(verbose || !quiet, ""),
      warn: at(true, "warning: "),
      error: at(true, "error: "),
    };
  }

  /** Prints `document` with `--json` and the lines without. Resolves once the system has taken it all. */
  result(document: object, lines: () => string[]): Promise<void> {
    this.#clearProgress();
    if (this.json) return write(`${escapeControls(JSON.stringify(document, null, this.#indent))}\n`);
    const text = lines().map((line) => `${printable(line)}\n`);
    return text.length > 0 ? write(text.join("")) : Promise.resolve();
  }

  /** A line on what is happening. With `--json`, standard output is kept for the document. */
  say(line: string): void {
    this.#clearProgress();
    (this.json ? process.stderr : process.stdout).write(`${printable(line)}\n`);
  }

  log(line: string): void {
    this.#clearProgress();
    process.stderr.write(`${printable(line)}\n`);
  }

  /** One line that rewrites itself, on a terminal only. */
  progress(line: string): void {
    if (!process.stderr.isTTY) return;
    process.stderr.write(`\r\x1b[K${printable(line)}`);
    this.#progressShown = true;
  }

  fail(error: unknown): void {
    const fault = toFault(error, "storage");
    process.exitCode = fault.code === "config" || fault.code === "usage" ? 2 : 1;
    if (error instanceof PipeClosed) {
      if (!error.message.includes("EPIPE")) this.log(`error: cannot print the result: ${error.message}`);
      return;
    }
    // Anything but our own error is a bug, and its stack is what a report needs.
    const text = error instanceof InboxError || !(error instanceof Error) ? fault.message : error.stack;
    this.log(`error: ${text}${fault.fix ? `\n  ${fault.fix}` : ""}`);
    if (this.json) this.result({ error: fault }, () => []).catch(() => {});
  }

  #clearProgress(): void {
    if (this.#progressShown) process.stderr.write("\r\x1b[K");
    this.#progressShown = false;
  }
}
