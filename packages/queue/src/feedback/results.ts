import type { InboxRecord, Link } from "@linear-inbox/core";
import { labelColumn, loadRecords, type Tx } from "@linear-inbox/store";
import { type NewWrite, queueWrites } from "../outbox/add.js";
import { isOlder } from "../stops/withdrawal.js";
import type { Said } from "../wakes/receipt.js";
import { deliveriesIn, type Wake } from "../wakes/wake.js";
import { writeAbout } from "./write.js";

// The links and the move that a wake ends with. They need no entry in `feedback`.

/** A link is stored as one line: its URL, which has no space, and then its title. */
const textOfLink = ({ url, title }: Link): string => (title ? `${url} ${title}` : url);

export function linkOfText(text: string): Link {
  const [url = "", ...words] = text.split(" ");
  return { url, title: words.join(" ") || undefined };
}

/** A wake that was acknowledged while its receiver ran stays consumed through a stop. */
async function wasStopped({ db }: Tx, consumer: string, record: InboxRecord): Promise<boolean> {
  const { source, seq, scope, createdAt } = record;
  const stops = await db
    .selectFrom("stops")
    .select(["seq", "created_at"])
    .where((eb) => eb.and({ consumer, source, issue_id: labelColumn(scope?.issue?.id ?? "") }))
    .execute();
  return stops.some((stop) => isOlder({ seq, created_at: Date.parse(createdAt) }, stop));
}

/** Call it while the wakes still have their deliveries. */
export async function queueResults(
  tx: Tx,
  changes: readonly { after: Wake; said?: Said | undefined }[],
): Promise<void> {
  for (const { after, said } of changes) {
    if (after.state !== "consumed" || said?.state !== "consumed") continue;
    const { links = [], moveTo } = said;
    if (links.length === 0 && moveTo === undefined) continue;
    const seqs = (await deliveriesIn(tx, [after])).map(({ seq }) => seq).sort((a, b) => a - b);
    const record = (await loadRecords(tx, seqs))(seqs).findLast(({ scope }) => scope?.issue);
    if (!record) continue;
    const { id: wake, consumer } = after;
    const about = { ...writeAbout(consumer, record), wake };
    const writes = [...new Map(links.map((link) => [link.url, link])).values()].map(
      (link, at): NewWrite => ({ ...about, kind: "link", key: `link/${wake}/${at}`, text: textOfLink(link) }),
    );
    if (moveTo !== undefined && !(await wasStopped(tx, consumer, record)))
      writes.push({ ...about, kind: "move", key: `move/${wake}`, text: moveTo });
    await queueWrites(tx, writes);
  }
}
