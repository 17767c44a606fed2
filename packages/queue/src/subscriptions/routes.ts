import { compileGlobs, type Draft, type InboxRecord, type Routes } from "@linear-inbox/core";
import { labelNames, projectNames } from "./match.js";

export interface Router extends Routes {
  /** The leads of labels and projects, without the default. */
  leads: readonly string[];
  /** The default and the leads. */
  consumers: readonly string[];
  routeOf(draft: Draft): string;
  /** A record with no route, or whose lead is no longer in the routes, is the default's. */
  ownerOf(record: InboxRecord): string;
}

function compileTable(table: Routes["projects"]): (names: (string | undefined)[]) => string | undefined {
  const find = compileGlobs(table.map(([glob]) => glob));
  const leadOf = new Map(table);
  return (names) => leadOf.get(find(names) ?? "");
}

export function compileRoutes(routes: Routes): Router {
  const [byLabel, byProject] = [compileTable(routes.labels), compileTable(routes.projects)];
  const named = [...routes.labels, ...routes.projects].map(([, lead]) => lead);
  const leads = [...new Set(named)].filter((lead) => lead !== routes.default);
  return {
    ...routes,
    leads,
    consumers: [routes.default, ...leads],
    routeOf: (draft) => byLabel(labelNames(draft)) ?? byProject(projectNames(draft)) ?? routes.default,
    ownerOf: ({ route }) => (route !== undefined && leads.includes(route) ? route : routes.default),
  };
}
