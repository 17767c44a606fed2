import { InboxError, pasteable } from "@linear-inbox/core";
import type { LaneRow, Tx } from "@linear-inbox/store";
import type { Selectable } from "kysely";
import { renameDeliveryLanes } from "../deliveries/transitions.js";
import { refreshLanes } from "../lanes.js";
import { namesSource, type Renaming, renamedIn } from "./renaming.js";

type Lane = Selectable<LaneRow>;

/** The turns that a lane has had, with one that is under way. */
async function turnsOf({ db }: Tx, { turn, open_wake }: Lane): Promise<number> {
  const open = await db
    .selectFrom("wakes")
    .select("turn")
    .where("id", "=", open_wake ?? "")
    .executeTakeFirst();
  return Math.max(turn, open?.turn ?? 0);
}

/** The lane under the old name keeps its session and folder, and the other's turns are counted after its own. */
async function joinLanes(tx: Tx, old: Lane, current: Lane): Promise<void> {
  const { db } = tx;
  const { consumer } = old;
  if (old.open_wake !== null && current.open_wake !== null) {
    const message = `${consumer} has two wakes at work that would share a lane: ${old.open_wake} and ${current.open_wake}`;
    throw new InboxError("usage", message, {
      fix: `Nothing was renamed. Let one finish, or end it with ${pasteable(`linear-inbox wakes stop ${old.open_wake}`)}.`,
    });
  }
  const earlierTurns = await turnsOf(tx, old);
  const { session, dir } = earlierTurns > 0 || current.session === null ? old : current;
  const { key: _, source: __, ...newest } = current.newest_seq > old.newest_seq ? current : old;
  const first = old.waiting_since !== null || old.retry_at !== null ? old : current;
  await db
    .updateTable("wakes")
    .set((eb) => ({ turn: eb("turn", "+", earlierTurns) }))
    .where((eb) => eb.and({ consumer, lane: current.key }))
    .execute();
  await db
    .deleteFrom("lanes")
    .where((eb) => eb.and({ consumer, key: current.key }))
    .execute();
  await db
    .updateTable("lanes")
    .set({
      ...newest,
      session,
      dir,
      turn: current.turn > 0 ? earlierTurns + current.turn : old.turn,
      previous: current.previous ?? old.previous,
      open_wake: old.open_wake ?? current.open_wake,
      queue_seq: first.queue_seq,
      queue_wake: first.queue_wake,
    })
    .where((eb) => eb.and({ consumer, key: old.key }))
    .execute();
}

/** A lane's key holds its source's name. A wake that is at work goes on, and frees the lane under its new key. */
export async function renameLanes(tx: Tx, renaming: Renaming): Promise<void> {
  const { db } = tx;
  const { from, to } = renaming;
  const lanesOf = (source: string) =>
    db.selectFrom("lanes").selectAll().where("source", "=", source).execute();
  const taken = new Map((await lanesOf(to)).map((lane) => [`${lane.consumer} ${lane.key}`, lane]));
  const joined: { consumer: string; lane: string }[] = [];
  for (const old of taken.size > 0 ? await lanesOf(from) : []) {
    const current = taken.get(`${old.consumer} ${old.key.replace(`/${from}`, `/${to}`)}`);
    if (!current) continue;
    await joinLanes(tx, old, current);
    joined.push({ consumer: current.consumer, lane: current.key });
  }
  const lane = renamedIn("lane", renaming);
  await db.updateTable("wakes").set({ lane }).where(namesSource("lane", from)).execute();
  await renameDeliveryLanes(tx, renaming);
  await db
    .updateTable("lanes")
    .set({ key: renamedIn("key", renaming) })
    .where(namesSource("key", from))
    .execute();
  await refreshLanes(tx, joined);
}
