import { badArgument } from "./errors.js";

/** A place in a listing: just past the row with this time and serial. */
export interface Position {
  time: number;
  serial: number;
}

/** Before the newest row. An empty first page ends here. */
export const START: Position = { time: Infinity, serial: 0 };

/** `turn` numbers the user's query that issued the cursor, so that it can expire. */
export function encodeCursor({ time, serial }: Position, turn: number): string {
  return Buffer.from(`${time}/${serial}/${turn}`).toString("base64url");
}

export function decodeCursor(cursor: string): Position & { turn: number } {
  const parts = Buffer.from(cursor, "base64url").toString().split("/").map(Number);
  const [time = Number.NaN, serial = Number.NaN, turn = Number.NaN] = parts;
  if (Number.isNaN(time + serial + turn)) throw badArgument("after is not a valid cursor.");
  return { time, serial, turn };
}
