import * as z from "zod";
import { type Client, failedFor, RequestError } from "../client/index.js";
import { readAnswer } from "../polling/queries.js";

// Several top-level fields in one request, each with a result of its own.

export interface Field<T = unknown> {
  name: string;
  /** The GraphQL type and the value of each argument. */
  args: Record<string, [type: string, value: unknown]>;
  selection: string;
  schema: z.ZodType<T>;
  /** With false, its request is not sent again after a passing fault. */
  retry?: boolean;
}

export interface Call {
  field: Field;
  /** With undefined for a mutation that took effect, though another's failure nulled its result. */
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export type OperationType = "query" | "mutation";

/** What a request is called if all its fields are this one. */
const NAMES: Record<string, string> = {
  commentCreate: "Reply",
  reactionCreate: "React",
  attachmentCreate: "Link",
  issueUpdate: "Move",
  notificationUpdate: "MarkRead",
};
const MIXED_NAMES = { query: "WriteTargets", mutation: "Writes" };
const aliasOf = (at: number): string => `f${at}`;
const namesIn = (calls: readonly Call[]): string[] => [...new Set(calls.map(({ field }) => field.name))];

function operationOf(type: OperationType, calls: readonly Call[]): [string, Record<string, unknown>] {
  const declared: string[] = [];
  const variables: Record<string, unknown> = {};
  const inBrackets = (parts: string[]): string => (parts.length > 0 ? `(${parts.join(", ")})` : "");
  const fields = calls.map(({ field: { name, args, selection } }, at) => {
    const given = Object.entries(args).map(([arg, [argType, value]]) => {
      const variable = `${arg}${at || ""}`;
      declared.push(`$${variable}: ${argType}`);
      variables[variable] = value;
      return `${arg}: $${variable}`;
    });
    return `${aliasOf(at)}: ${name}${inBrackets(given)} { ${selection} }`;
  });
  const [only = "", other] = namesIn(calls);
  const name = (!other && NAMES[only]) || MIXED_NAMES[type];
  return [`${type} ${name}${inBrackets(declared)} {\n${fields.join("\n")}\n}`, variables];
}

/** Settles the calls that a failed request decides, and returns the others, in the groups to send them in. */
function sortOut(type: OperationType, calls: readonly Call[], error: unknown): (readonly Call[])[] {
  const names = namesIn(calls);
  // A key may have the scope for comments and for nothing else.
  if (error instanceof RequestError && error.code === "auth" && error.permanent && names.length > 1)
    return names.map((name) => calls.filter(({ field }) => field.name === name));
  const mayBeOne = failedFor(error, "not-found", "conflict", "unresolved", "refused", "too-large");
  if (calls.length === 1 || !mayBeOne || error.code !== "api") {
    for (const call of calls) call.reject(error);
    return [];
  }
  const last = calls.findLastIndex((_, at) => error.fields.has(aliasOf(at)));
  if (last < 0) return [calls.slice(0, calls.length >> 1), calls.slice(calls.length >> 1)];
  const open: Call[] = [];
  for (const [at, call] of calls.entries()) {
    const own = error.fields.get(aliasOf(at));
    if (own) call.reject(own);
    // Mutations run in order, so those before a failure took effect.
    else if (type === "mutation" && at < last) call.resolve(undefined);
    else open.push(call);
  }
  return [open];
}

/** Settles every call. One that fails takes no other with it. */
export async function sendFields(client: Client, type: OperationType, calls: readonly Call[]): Promise<void> {
  if (calls.length === 0) return;
  try {
    const retry = calls.every(({ field }) => field.retry !== false);
    const answer = await client.request(...operationOf(type, calls), { retry });
    const data = readAnswer(z.record(z.string(), z.unknown()), answer);
    for (const [at, { field, resolve, reject }] of calls.entries()) {
      try {
        resolve(readAnswer(field.schema, { ...answer, data: data[aliasOf(at)] }));
      } catch (error) {
        reject(error);
      }
    }
  } catch (error) {
    for (const group of sortOut(type, calls, error)) await sendFields(client, type, group);
  }
}
