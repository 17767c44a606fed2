import type { InboxRecord, RecordEvent } from "@linear-inbox/core";
import { positionOf } from "@linear-inbox/delivery";
import { labelColumn, pageAt, type Tx } from "@linear-inbox/store";

export interface BrowseQuery {
  source?: string | undefined;
  event?: RecordEvent | undefined;
  /** A team's key. */
  team?: string | undefined;
  /** An issue's identifier, or words that must all be in the summary, the content or the actor's name. */
  search?: string | undefined;
  /** Whose unread marks to show. */
  consumer: string;
  unreadOnly?: boolean | undefined;
  before?: number | undefined;
  limit: number;
}

export interface BrowsePage {
  /** Newest first. */
  cards: { record: InboxRecord; unread: boolean }[];
  /** The `before` of the next page, if there may be one. A page can be short and still have a next. */
  next: number | undefined;
}

const STEP = 500;
/** One page looks at no more records than this, so that it costs the same at any size of log. */
const MAX_EXAMINED = 5000;
const IDENTIFIER = /^[a-z][a-z0-9]*-\d+$/i;

function hasWords({ summary, content, actor }: InboxRecord, words: readonly string[]): boolean {
  const text = `${summary}\n${content}\n${actor.name}`.toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Tells which records a consumer has not finished with, and the lowest `seq` that can be one. */
async function unreadMarks(tx: Tx, consumer: string) {
  const { cursors } = await positionOf(tx, { consumer });
  const open = tx.db.selectFrom("deliveries").select("seq").where("consumer", "=", consumer);
  const states = ["pending", "held", "in-wake"] as const;
  const firsts = cursors.filter(({ unread }) => unread > 0).map(({ seq }) => seq + 1);
  for (const state of states) {
    const first = await open.where("state", "=", state).orderBy("seq").limit(1).executeTakeFirst();
    if (first) firsts.push(first.seq);
  }
  const passed = new Map(cursors.map(({ source, seq }) => [source, seq]));
  return {
    floor: Math.min(...firsts, tx.lastSeq + 1),
    async among(rows: readonly { seq: number; source: string }[]): Promise<Set<number>> {
      if (rows.length === 0) return new Set();
      const seqs = rows.map(({ seq }) => seq);
      const waiting = await open.where("state", "in", states).where("seq", "in", seqs).execute();
      const addressed = await tx.db
        .selectFrom("addressed_records")
        .select("seq")
        .where("seq", "in", seqs)
        .execute();
      const ahead = rows.filter(
        ({ seq, source }) => seq > (passed.get(source) ?? 0) && !addressed.some((row) => row.seq === seq),
      );
      return new Set([...waiting, ...ahead].map(({ seq }) => seq));
    },
  };
}

/** A page of the log for people. It moves nothing. */
export async function browse(tx: Tx, query: BrowseQuery): Promise<BrowsePage> {
  const search = query.search?.trim().toLowerCase() ?? "";
  const issue = IDENTIFIER.test(search) ? labelColumn(search) : undefined;
  const seen =
    issue &&
    (await tx.db.selectFrom("records").select("seq").where("issue", "=", issue).limit(1).executeTakeFirst());
  const words = seen ? [] : search.split(/\s+/).filter(Boolean);
  // The narrowest filter walks its index, and the others sift what it finds.
  const [indexed, ...others] = (
    [
      ["issue", seen ? issue : undefined],
      ["team", query.team && labelColumn(query.team)],
      ["event", query.event],
      ["source", query.source],
    ] as const
  ).flatMap(([column, value]) => (value ? { column, value } : []));
  const marks = await unreadMarks(tx, query.consumer);
  const step = others.length > 0 || words.length > 0 || query.unreadOnly ? STEP : query.limit + 1;

  const cards: BrowsePage["cards"] = [];
  let before = query.before ?? tx.lastSeq + 1;
  for (let examined = 0; examined < MAX_EXAMINED; examined += step) {
    const window = tx.db
      .selectFrom("records")
      .select(["seq", "source", "event", "team", "issue"])
      .where("seq", "<", before)
      .where("seq", ">=", query.unreadOnly ? marks.floor : 0)
      .orderBy("seq", "desc")
      .limit(step);
    const rows = await (indexed ? window.where(indexed.column, "=", indexed.value) : window).execute();
    const sifted = rows.filter((row) => others.every(({ column, value }) => row[column] === value));
    const unread = await marks.among(sifted);
    const seqs = sifted.map(({ seq }) => seq).filter((seq) => !query.unreadOnly || unread.has(seq));
    const wanted = words.length > 0 ? seqs : seqs.slice(0, query.limit + 1);
    const records = await pageAt(tx, wanted);
    for (const record of records.filter((record) => hasWords(record, words))) {
      if (cards.length === query.limit) return { cards, next: cards.at(-1)?.record.seq };
      cards.push({ record, unread: unread.has(record.seq) });
    }
    if (records.length < wanted.length) return { cards, next: records.at(-1)?.seq ?? before };
    const last = rows.at(-1);
    if (!last || rows.length < step) return { cards, next: undefined };
    before = last.seq;
  }
  return { cards, next: before };
}

const MAX_TEAMS = 200;

/** The team keys in the log, found by hopping along the index. */
export async function teamKeys(tx: Tx): Promise<string[]> {
  const teams: string[] = [];
  while (teams.length < MAX_TEAMS) {
    const next = await tx.db
      .selectFrom("records")
      .select("team")
      .where("team", ">", teams.at(-1) ?? "")
      .orderBy("team")
      .limit(1)
      .executeTakeFirst();
    if (!next?.team) break;
    teams.push(next.team);
  }
  return teams.map((team) => JSON.parse(`"${team}"`));
}
