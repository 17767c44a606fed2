import { InboxError, pasteable } from "@linear-inbox/core";

export function unknownConsumer(name: string): InboxError {
  return new InboxError("usage", `there is no consumer named "${name}"`, {
    fix: `Make it with ${pasteable(`linear-inbox consumers add ${name}`)}, or name it under \`consumers\` in the config.`,
  });
}
