import { compileGlobs, type Draft, type InboxRecord } from "@linear-inbox/core";
import { projectNames } from "./match.js";

export interface Routes {
  default: string;
  /** The projects' leads, without the default. */
  leads: readonly string[];
  fallbackAfterMs: number;
  routeOf(draft: Draft): string;
}

export function routedConsumers(routes: Routes | undefined): string[] {
  return routes ? [routes.default, ...routes.leads] : [];
}

/** `projects` goes from a project's id, or a glob of its name, to its lead. The first that matches wins. */
export function compileRoutes(
  fallback: string,
  projects: Map<string, string>,
  fallbackAfterMs: number,
): Routes {
  const find = compileGlobs([...projects.keys()]);
  return {
    default: fallback,
    leads: [...new Set(projects.values())].filter((lead) => lead !== fallback),
    fallbackAfterMs,
    routeOf: (draft) => projects.get(find(projectNames(draft)) ?? "") ?? fallback,
  };
}

/** A record with no route, or whose lead is no longer in `routes`, is the default's. */
export function ownerOf({ route }: InboxRecord, routes: Routes): string {
  return route !== undefined && routes.leads.includes(route) ? route : routes.default;
}
