import { compileGlobs, type Draft, type InboxRecord, type Routes, teamNames } from "@linear-inbox/core";
import { labelNames, projectNames } from "./match.js";

export interface Router extends Routes {
  /** The leads of labels, projects and teams, without the default. */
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
  const byTeam = compileTable(routes.teams);
  const named = [...routes.labels, ...routes.projects, ...routes.teams].map(([, lead]) => lead);
  const leads = [...new Set(named)].filter((lead) => lead !== routes.default);
  return {
    ...routes,
    leads,
    consumers: [routes.default, ...leads],
    routeOf: (draft) =>
      byLabel(labelNames(draft)) ??
      byProject(projectNames(draft)) ??
      byTeam(teamNames(draft.scope)) ??
      routes.default,
    ownerOf: ({ route }) => (route !== undefined && leads.includes(route) ? route : routes.default),
  };
}
