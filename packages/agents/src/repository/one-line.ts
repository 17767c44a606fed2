import { plain } from "@linear-inbox/command";

export function oneLine(text: string, maxLength: number): string {
  return plain(text).replace(/\s+/g, " ").trim().slice(0, maxLength).toWellFormed();
}
