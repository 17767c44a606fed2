import { InboxError, pasteable, type Routes } from "@linear-inbox/core";
import { pageAt, type Store, type Tx } from "@linear-inbox/store";
import { hasConsumer } from "./consumers.js";
import { deleteRowsOfConsumer } from "./owned-rows.js";
import { moveToDefault } from "./reroute.js";
import { PLAIN, replaceSubscriptions } from "./subscriptions/subscribe.js";
import { Subscriptions, subscriptionsOf } from "./subscriptions/subscriptions.js";
import { unknownConsumer } from "./unknown-consumer.js";

const STEP = 500;

function refusal(name: string, why: string, fix: string): InboxError {
  return new InboxError("usage", `consumer "${name}" was not removed: ${why}`, { fix });
}

/** The deliveries of the records that are routed to it, which nobody else has. */
function routedTo({ db }: Tx, lead: string) {
  return db
    .selectFrom("deliveries")
    .innerJoin("records", "records.seq", "deliveries.seq")
    .where((eb) => eb.and({ consumer: lead, route: lead }))
    .select(["deliveries.seq", "wake"])
    .orderBy("deliveries.seq");
}

async function handOver(tx: Tx, subscriptions: Subscriptions, lead: string): Promise<void> {
  const unsettled = await routedTo(tx, lead).where("state", "=", "in-wake").limit(1).executeTakeFirst();
  if (unsettled) {
    const fix = `Let it finish. If its work is done, run ${pasteable(`linear-inbox wakes ack ${unsettled.wake}`)}.`;
    throw refusal(lead, `it is a lead, and its wake ${unsettled.wake} is not settled`, fix);
  }
  const to = subscriptions.routes?.default;
  for (;;) {
    const rows = await routedTo(tx, lead).where("state", "in", ["pending", "held"]).limit(STEP).execute();
    const records = await pageAt(
      tx,
      rows.map(({ seq }) => seq),
    );
    if (records.length === 0) return;
    const stranded = records.find((record) => !to || subscriptions.mismatch(to, record));
    if (!to || stranded) {
      const mismatch = to && stranded && subscriptions.mismatch(to, stranded);
      const why = mismatch
        ? `${to} refuses it by match.${mismatch.list}: ${mismatch.values.join(", ")}`
        : "no route takes it";
      const fix = `Read them with ${pasteable(`linear-inbox read --ack --consumer ${lead}`)}, or skip them with ${pasteable(`linear-inbox consumers seek ${lead} latest`)}.`;
      throw refusal(lead, `its waiting record ${stranded?.seq} would reach no one, since ${why}`, fix);
    }
    await moveToDefault(tx, subscriptions, { lead, to, records });
  }
}

/** Removes a consumer with all that is its own. A lead's waiting records go to the default first. */
export function removeConsumer(store: Store, name: string): Promise<void> {
  return store.write(async (tx) => {
    if (!(await hasConsumer(tx, name))) throw unknownConsumer(name);
    let current = await subscriptionsOf(tx);
    const { routes, router } = current;
    const isDefault = routes?.default === name;
    if (isDefault && router?.leads.length) {
      const fix = "Name another default in the config's routes, or remove those leads first.";
      throw refusal(name, `it is the default of the routes to ${router.leads.join(", ")}`, fix);
    }
    if (routes && !current.byConsumer.has(name)) {
      // A lead from before subscriptions were stored has records behind its cursor, and no deliveries of them.
      const subscribed = new Subscriptions(new Map(current.byConsumer).set(name, PLAIN), routes);
      await replaceSubscriptions(tx, current, subscribed);
      current = subscribed;
    }
    if (!isDefault) await handOver(tx, current, name);

    await deleteRowsOfConsumer(tx, name);
    tx.changed = true;
    if (!current.byConsumer.has(name)) return;
    const others = new Map([...current.byConsumer].filter(([other]) => other !== name));
    const without = (table: Routes["projects"]) => table.filter(([, lead]) => lead !== name);
    const left =
      routes && !isDefault
        ? {
            ...routes,
            projects: without(routes.projects),
            labels: without(routes.labels),
            teams: without(routes.teams),
          }
        : undefined;
    await replaceSubscriptions(tx, current, new Subscriptions(others, left));
  });
}
