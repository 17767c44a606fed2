/** On one line. */
export const flat = (text: string): string => text.replace(/\s+/g, " ");
