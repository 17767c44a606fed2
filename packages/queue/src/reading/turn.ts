import { selectEach, type Tx } from "@linear-inbox/store";
import { loadHolders, removeHolder } from "../holders.js";
import { unknownConsumer } from "../unknown-consumer.js";

/** One reading loop's claim on a consumer. */
interface Turn {
  consumer: string;
  holder: string;
}

const selectReader = selectEach<{ reader: string | null }>()(
  { consumer: "text" },
  "select reader from consumers where name = @consumer",
);

async function readerOf(tx: Tx, consumer: string): Promise<string | null> {
  const [row] = await selectReader(tx, [{ consumer }]);
  if (!row) throw unknownConsumer(consumer);
  return row.reader;
}

/** Takes the turn, unless another loop has it that is neither dead nor silent. */
export async function takeTurn(tx: Tx, { consumer, holder }: Turn): Promise<boolean> {
  const rival = (await loadHolders(tx, holder)).find(await readerOf(tx, consumer));
  if (rival && rival.life !== "dead" && !rival.silent) return false;
  if (rival?.life === "dead") {
    await removeHolder(tx, rival.id);
    tx.locks.remove(rival.id);
  }
  await tx.db
    .updateTable("consumers")
    .set({ reader: holder, seen_at: tx.now })
    .where("name", "=", consumer)
    .execute();
  return true;
}

export async function hasTurn(tx: Tx, { consumer, holder }: Turn): Promise<boolean> {
  return (await readerOf(tx, consumer)) === holder;
}

export async function endTurn(tx: Tx, { consumer, holder }: Turn): Promise<void> {
  await tx.db
    .updateTable("consumers")
    .set({ reader: null })
    .where((eb) => eb.and({ name: consumer, reader: holder }))
    .execute();
  tx.changed = true;
}
