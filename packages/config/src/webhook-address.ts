import { InboxError, type Source } from "@linear-inbox/core";

export function webhookAddress({ webhook }: Source): string | undefined {
  return webhook?.port === undefined ? undefined : `${webhook.host}:${webhook.port}`;
}

/** Sources may share a port, each with a path of its own. */
export function refuseSharedPaths(sources: readonly Source[]): void {
  const seen = new Map<string, string>();
  for (const source of sources.filter(webhookAddress)) {
    const place = `${webhookAddress(source)}${source.webhook?.path}`;
    const other = seen.get(place);
    if (other) {
      throw new InboxError("config", `webhook: ${other} and ${source.name} both listen at ${place}`, {
        fix: "Give each its own webhook.path or port.",
      });
    }
    seen.set(place, source.name);
  }
}
