import { plain } from "@linear-inbox/command";
import { type InboxRecord, keepLinks, messageOf, type Receipt, redactLink } from "@linear-inbox/core";
import type { Said } from "@linear-inbox/queue";

// What a receiver said, made fit to be stored.

/** Links and a state name no issue, so they count only for a wake that is about exactly one. */
export function forOneIssue(receipt: Receipt, records: readonly InboxRecord[]): Receipt {
  const { links, moveTo, leftOut = [], ...rest } = receipt;
  if (!links?.length && moveTo === undefined) return receipt;
  const { size } = new Set(
    records.flatMap(({ source, scope }) => (scope?.issue ? `${source} ${scope.issue.id}` : [])),
  );
  if (size === 1) return receipt;
  const why = size === 0 ? "no issue." : `${size} issues. Set per: issue in the wake.`;
  return { ...rest, leftOut: [...leftOut, `links and state need one issue, and the wake is about ${why}`] };
}

export function withoutSecrets(said: Said, redact: (text: string) => string): Said {
  const { reply, links, moveTo } = said;
  const leftOut = [...(said.leftOut ?? [])];
  return {
    ...said,
    ...("error" in said && { error: messageOf(redact(plain(said.error))) }),
    ...(reply && { reply: redact(reply) }),
    ...(moveTo && { moveTo: redact(moveTo) }),
    ...(links && { links: keepLinks(links, (link) => redactLink(link, redact), leftOut) }),
    ...(leftOut.length > 0 && { leftOut }),
  };
}
