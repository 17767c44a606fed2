import { type InboxRecord, isoTime, type RecordEvent } from "@linear-inbox/core";
import { unreadMarks } from "@linear-inbox/queue";
import {
  findIssues,
  findRecord,
  isImportOrigin,
  type KnownIssue,
  labelColumn,
  pageAt,
  type Tx,
} from "@linear-inbox/store";
import { matcherOf, mayMatch, parseSearch, type Term } from "./search.js";

interface BrowseQuery {
  source?: string | undefined;
  event?: RecordEvent | undefined;
  /** A team's key. */
  team?: string | undefined;
  search?: string | undefined;
  /** What the search's first identifier means, if that is already known. */
  issues?: readonly KnownIssue[] | undefined;
  /** What a search reads of a record, in place of its summary and content. */
  textsOf?: ((record: InboxRecord) => string[] | undefined) | undefined;
  /** Whose unread marks to show. */
  consumer: string;
  unreadOnly?: boolean | undefined;
  before?: number | undefined;
  /** Walks up from this `seq`, oldest first. */
  after?: number | undefined;
  limit: number;
}

interface BrowsePage {
  cards: { record: InboxRecord; unread: boolean; importedAt?: string }[];
  /** The `before` of the next page, or its `after`, if there may be one. A page can be short and still have a next. */
  next: number | undefined;
}

interface Filter {
  column: "seq" | "issue_id" | "team" | "event" | "source";
  values: (string | number | null)[];
}

const STEP = 500;
/** One page looks at no more records than this, so that it costs the same at any size of log. */
const MAX_EXAMINED = 5000;

/** A term that names a stored record or issue becomes a filter. The others are looked for in the texts. */
async function planSearch(tx: Tx, query: BrowseQuery): Promise<{ named: Filter[]; words: Term[] }> {
  const terms = parseSearch(query.search ?? "");
  const [first] = terms;
  // Among other words, as in "PR #42", it may as well be part of a text.
  if (first?.kind === "record" && terms.length === 1) {
    const record = await findRecord(tx, Number(first.text.slice(1)));
    if (record) return { named: [{ column: "seq", values: [record.seq] }], words: [] };
  }
  const issue = terms.find(({ kind }) => kind === "issue");
  const issues = issue ? (query.issues ?? (await findIssues(tx, issue.text))) : [];
  if (!issues.some(({ newest }) => newest)) return { named: [], words: terms };
  return {
    named: [{ column: "issue_id", values: issues.map(({ id }) => labelColumn(id)) }],
    words: terms.filter(({ text }) => text !== issue?.text),
  };
}

function searchedTexts(record: InboxRecord, { textsOf }: BrowseQuery): string[] {
  const { summary, content, actor } = record;
  return [...(textsOf?.(record) ?? [summary, content]), actor.kind === "system" ? "" : actor.name];
}

/** A page of the log for people, newest first unless it has an `after`. It moves nothing. */
export async function browse(tx: Tx, query: BrowseQuery): Promise<BrowsePage> {
  const { named, words } = await planSearch(tx, query);
  const matches = matcherOf(words);
  const chosen = { team: query.team && labelColumn(query.team), event: query.event, source: query.source };
  // The narrowest filter walks its index, and the others sift what it finds.
  const [indexed, ...others]: Filter[] = [
    ...named,
    ...(["team", "event", "source"] as const).flatMap((column) => {
      const value = chosen[column];
      return value ? { column, values: [value] } : [];
    }),
  ];
  const marks = await unreadMarks(tx, query.consumer);
  const step = others.length > 0 || words.length > 0 || query.unreadOnly ? STEP : query.limit + 1;
  const upwards = query.after !== undefined;
  const floor = Math.max(query.after ?? 0, query.unreadOnly ? marks.floor - 1 : 0);
  const ceiling = query.before ?? tx.lastSeq + 1;

  const cards: BrowsePage["cards"] = [];
  let reached = upwards ? floor : ceiling;
  for (let examined = 0; examined < MAX_EXAMINED; examined += step) {
    const window = tx.db
      .selectFrom("records")
      .select([
        "seq",
        "source",
        "event",
        "team",
        "issue_id",
        "origin",
        "stored_at",
        mayMatch(words).as("possible"),
      ])
      .where("seq", "<", upwards ? ceiling : reached)
      .where("seq", ">", upwards ? reached : floor)
      .orderBy("seq", upwards ? "asc" : "desc")
      .limit(step);
    const rows = await (indexed ? window.where(indexed.column, "in", indexed.values) : window).execute();
    const sifted = rows.filter(
      (row) => row.possible && others.every(({ column, values }) => values.includes(row[column])),
    );
    const unread = await marks.among(sifted);
    const seqs = sifted.map(({ seq }) => seq).filter((seq) => !query.unreadOnly || unread.has(seq));
    const wanted = words.length > 0 ? seqs : seqs.slice(0, query.limit + 1);
    const records = await pageAt(tx, wanted);
    for (const record of records) {
      if (words.length > 0 && !matches(record, searchedTexts(record, query))) continue;
      if (cards.length === query.limit) return { cards, next: cards.at(-1)?.record.seq };
      const imported = sifted.find(({ seq, origin }) => seq === record.seq && isImportOrigin(origin));
      cards.push({
        record,
        unread: unread.has(record.seq),
        ...(imported && { importedAt: isoTime(imported.stored_at) }),
      });
    }
    if (records.length < wanted.length) return { cards, next: records.at(-1)?.seq ?? reached };
    const last = rows.at(-1);
    if (!last || rows.length < step) return { cards, next: undefined };
    reached = last.seq;
  }
  return { cards, next: reached };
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
