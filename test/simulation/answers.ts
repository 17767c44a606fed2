import type { Inbox } from "@linear-inbox/host";
import type { World } from "./world.js";

export const answerTo = (wakeId: string): string => `This is the answer of ${wakeId}.`;

/** The wakes whose answer is neither in Linear nor listed as refused. */
export async function unansweredWakes(world: World, inbox: Inbox): Promise<string[]> {
  const { plan, workspace, testimony, ledger, lanes, journal } = world;
  const refused = (await inbox.status()).consumers.flatMap(({ failedWrites }) => failedWrites);
  return [...testimony.wakes.values()].flatMap(({ id, consumer, records, stopped }) => {
    if (!plan.consumers.some(({ name, replies }) => name === consumer && replies)) return [];
    const last = lanes.claimsOf(consumer).findLast((claim) => claim.id === id);
    if (last?.doneAt === undefined || last.by.troubledUntil >= 0 || stopped) return [];
    const answers = workspace.linear.comments.filter(({ body }) => body.includes(answerTo(id)));
    const threads = new Set(answers.map((answer) => answer.parent ?? answer));
    journal.check(
      threads.size === answers.length,
      "every request is answered",
      `${id} was answered twice in a thread`,
    );
    if (answers.length > 0) journal.count("answered in Linear");
    const isMoot = records.some(({ seq }) => ledger.bySeq.get(seq)?.removed === "by a purge");
    const isAsked = records.some(({ seq }) => ledger.bySeq.get(seq)?.record.isRequest);
    const isListed = refused.some((write) => write.refused && write.wake === id);
    return answers.length > 0 || isMoot || !isAsked || isListed ? [] : id;
  });
}
