/** An event holds a tool's whole output. A longer line is skipped. */
const MAX_LINE_LENGTH = 16 * 1024 * 1024;

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Gives a function that takes a stream's text in pieces, and passes on each whole line that is JSON. */
export function jsonLines(onValue: (value: unknown) => void): (text: string) => void {
  let line = "";
  return (text) => {
    for (const [at, piece] of text.split("\n").entries()) {
      if (at > 0) {
        const value = line.length > MAX_LINE_LENGTH ? undefined : parseLine(line);
        line = "";
        if (value !== undefined) onValue(value);
      }
      if (line.length <= MAX_LINE_LENGTH) line += piece;
    }
  };
}
