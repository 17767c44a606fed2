import { withAudience } from "@linear-inbox/host";
import type { MiddlewareHandler } from "hono";

/** Each command that a page advises has `--config`, so that it can be pasted in any folder. */
export function commandsWithConfig(config: string): MiddlewareHandler {
  return (_, next) => withAudience({ config }, next);
}
