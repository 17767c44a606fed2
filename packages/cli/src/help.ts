export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  linear-inbox ${line}`).join("\n")}`;
}
