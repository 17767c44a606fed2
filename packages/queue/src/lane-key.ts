import { createHash } from "node:crypto";
import type { InboxRecord, LaneRules } from "@linear-inbox/core";
import { textColumn } from "@linear-inbox/store";

const MAX_LABEL_LENGTH = 200;
const MAX_FOLDER_LENGTH = 60;

/** A source's name has no slash, so no two lanes can have one key. */
export function laneKeyOf(
  per: LaneRules["per"],
  { source, scope }: Pick<InboxRecord, "source" | "scope">,
): string {
  if (per === "consumer") return per;
  if (per === "source") return `source/${source}`;
  for (const kind of ["issue", "project", "document", "initiative"] as const) {
    const id = scope?.[kind]?.id;
    if (id !== undefined) return `${kind}/${source}/${textColumn(id)}`;
  }
  return `other/${source}`;
}

/** The setting under which the lane was made. */
export function perOf(key: string): LaneRules["per"] {
  if (key === "consumer") return key;
  return key.startsWith("source/") ? "source" : "issue";
}

/** Whether all the lane's records are about one issue, project, document or initiative. */
export function hasOneSubject(key: string): boolean {
  return perOf(key) === "issue" && !key.startsWith("other/");
}

/** An issue's identifier in a form that a column, a variable and a terminal can all take. */
export function issueLabel({ scope }: Pick<InboxRecord, "scope">): string | null {
  const identifier = scope?.issue?.identifier;
  return (
    identifier
      ?.replace(/\p{Cc}/gu, "")
      .slice(0, MAX_LABEL_LENGTH)
      .toWellFormed() ?? null
  );
}

/** Such as `ENG-1-3fa9c2d1`. The ending keeps apart two sources, two consumers, and names that look alike. */
export function folderName(consumer: string, key: string, issue: string | null): string {
  const name = (issue ?? key.replace(/^(source|other)\//, ""))
    .replace(/[^A-Za-z0-9]+/g, "-")
    .slice(0, MAX_FOLDER_LENGTH);
  const hash = createHash("sha256").update(`${consumer} ${key}`).digest("hex").slice(0, 8);
  return `${name.replace(/^-|-$/g, "") || "lane"}-${hash}`;
}
