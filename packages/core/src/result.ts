import { toFault } from "./errors.js";
import { type Link, parseLink } from "./link.js";
import type { Receipt } from "./receiver.js";

/**
 * What a function may return, and what a URL may answer as JSON. `links` and `state` count only for a `consumed` wake
 * about one issue. A bad part is left out, with a warning in the log. Without `feedback: ["reply"]`, a response is
 * read only if its `Content-Type` is JSON.
 */
export interface WakeResult {
  /** Markdown. With `feedback: ["reply"]` it is posted in the newest thread that asked, and linked in the others. */
  reply?: string | undefined;
  /** Attached to the wake's issue. At most 10, each `http` or `https` and with no password or secret in it. */
  links?: readonly Link[] | undefined;
  /**
   * The name or type of the state that the wake's issue moves to, if it is open and its team has that state. A stop
   * drops the move.
   */
  state?: string | undefined;
}

export type Given = Pick<Receipt, "reply" | "links" | "moveTo" | "leftOut">;

const MAX_LINKS = 10;
const MAX_STATE_LENGTH = 200;

const fieldOf = (value: unknown, name: string): unknown =>
  (typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined) ?? undefined;

/** The links that `read` accepts. For each other one, the reason is added to `leftOut`. */
export function keepLinks<T>(links: readonly T[], read: (link: T) => Link, leftOut: string[]): Link[] {
  return links.flatMap((link) => {
    try {
      return read(link);
    } catch (error) {
      const { message, fix = "" } = toFault(error, "usage");
      leftOut.push(`${message}. ${fix}`.trim());
      return [];
    }
  });
}

function linksIn(links: unknown, leftOut: string[]): Link[] {
  if (links === undefined) return [];
  if (!Array.isArray(links)) {
    leftOut.push("links is not a list. Give [{url, title}].");
    return [];
  }
  if (links.length > MAX_LINKS) leftOut.push(`links has ${links.length} entries. Give at most ${MAX_LINKS}.`);
  const read = (link: unknown): Link => parseLink(fieldOf(link, "url"), fieldOf(link, "title"));
  return keepLinks(links.slice(0, MAX_LINKS), read, leftOut);
}

function stateIn(state: unknown, leftOut: string[]): string | undefined {
  if (typeof state === "string" && state.trim() && state.length <= MAX_STATE_LENGTH) return state.trim();
  if (state !== undefined)
    leftOut.push(
      `state is not a short text. Give a state's name, in at most ${MAX_STATE_LENGTH} characters.`,
    );
  return undefined;
}

/** Reads a `WakeResult`. A bad part is left out, and costs no other part. */
export function readResult(result: unknown, postsReply: boolean): Given {
  const leftOut: string[] = [];
  const reply = fieldOf(result, "reply");
  const links = linksIn(fieldOf(result, "links"), leftOut);
  const moveTo = stateIn(fieldOf(result, "state"), leftOut);
  return {
    ...(postsReply && typeof reply === "string" && { reply }),
    ...(links.length > 0 && { links }),
    ...(moveTo !== undefined && { moveTo }),
    ...(leftOut.length > 0 && { leftOut }),
  };
}

export function cutAnswer(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).toWellFormed()}\n\n[The answer was longer than ${length} characters, and is cut here.]`;
}
