import type { Tx } from "@linear-inbox/store";
import { sql } from "kysely";
import { type Renaming, renamedIn } from "../sources/renaming.js";

export async function renameWrites({ db }: Tx, renaming: Renaming): Promise<void> {
  const { from, to } = renaming;
  const key = renamedIn("key", renaming);
  const seen = (source: string) => db.selectFrom("outbox").where((eb) => eb.and({ source, kind: "seen" }));
  await db
    .deleteFrom("outbox")
    .where("key", "in", seen(from).select(key.as("key")))
    .where("source", "=", to)
    .execute();
  const own = db.updateTable("outbox").where("source", "=", from);
  await own.set({ key }).where("kind", "=", "seen").execute();
  await own
    .set({ queue: renamedIn("queue", renaming) })
    .where("queue", "like", sql.lit("issue/%"))
    .execute();
}
