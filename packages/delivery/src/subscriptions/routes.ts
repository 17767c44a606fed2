import { compileGlobs, type Draft, type InboxRecord, type Routes } from "@linear-inbox/core";
import { projectNames } from "./match.js";

export interface Router extends Routes {
  /** The projects' leads, without the default. */
  leads: readonly string[];
  /** The default and the leads. */
  consumers: readonly string[];
  routeOf(draft: Draft): string;
  /** A record with no route, or whose lead is no longer in the routes, is the default's. */
  ownerOf(record: InboxRecord): string;
}

export function compileRoutes(routes: Routes): Router {
  const find = compileGlobs(routes.projects.map(([glob]) => glob));
  const leadOf = new Map(routes.projects);
  const leads = [...new Set(leadOf.values())].filter((lead) => lead !== routes.default);
  return {
    ...routes,
    leads,
    consumers: [routes.default, ...leads],
    routeOf: (draft) => leadOf.get(find(projectNames(draft)) ?? "") ?? routes.default,
    ownerOf: ({ route }) => (route !== undefined && leads.includes(route) ? route : routes.default),
  };
}
