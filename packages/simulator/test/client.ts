import { onTestFinished } from "vitest";
import { type Simulator, type SimulatorOptions, startSimulator } from "../src/index.js";

export const NOON = Date.parse("2026-03-02T12:00:00Z");

export const LIST = `
  query List($first: Int, $after: String, $filter: NotificationFilter, $includeArchived: Boolean, $orderBy: PaginationOrderBy) {
    notifications(first: $first, after: $after, filter: $filter, includeArchived: $includeArchived, orderBy: $orderBy) {
      nodes { id }
      pageInfo { hasNextPage endCursor }
    }
  }`;

/** A listening simulator whose clock stands at noon, closed when the test ends. */
export async function start(options: SimulatorOptions = {}): Promise<Simulator> {
  const linear = await startSimulator({ now: () => NOON, ...options });
  onTestFinished(() => linear.close());
  return linear;
}

export function request(key: string, query = "{ viewer { id } }", variables = {}): RequestInit {
  const headers = { authorization: key, "content-type": "application/json" };
  return {
    method: "POST",
    headers,
    body: JSON.stringify({ query, variables }),
  };
}

export function post(linear: Simulator, query?: string, variables = {}): Promise<Response> {
  return fetch(linear.url, request(linear.apiKey, query, variables));
}

export async function ask(linear: Simulator, query: string, variables = {}) {
  return JSON.parse(await (await post(linear, query, variables)).text());
}

export const idsOf = (rows: readonly { id: string }[]): string[] => rows.map(({ id }) => id);

export async function list(linear: Simulator, variables = {}): Promise<string[]> {
  return idsOf((await ask(linear, LIST, variables)).data.notifications.nodes);
}

/** The ids on each page of a whole listing. */
export async function walk(linear: Simulator, first: number): Promise<string[][]> {
  const pages: string[][] = [];
  for (let after = null; ; ) {
    const { nodes, pageInfo } = (await ask(linear, LIST, { first, after })).data.notifications;
    pages.push(idsOf(nodes));
    if (!pageInfo.hasNextPage) return pages;
    after = pageInfo.endCursor;
  }
}
