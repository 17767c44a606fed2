import { compileGlobs, type Draft, type InboxRecord, type Routes } from "@linear-inbox/core";
import { projectNames } from "./match.js";

export function routedConsumers(routes: Routes | undefined): string[] {
  return routes ? [...new Set([routes.default, ...routes.projects.map(([, lead]) => lead)])] : [];
}

export function routeOf(draft: Draft, routes: Routes): string {
  const glob = compileGlobs(routes.projects.map(([glob]) => glob))(projectNames(draft));
  return routes.projects.find(([other]) => other === glob)?.[1] ?? routes.default;
}

/** A record with no route, or whose lead is no longer in `routes`, is the default's. */
export function ownerOf({ route }: InboxRecord, routes: Routes): string {
  return routes.projects.find(([, lead]) => lead === route)?.[1] ?? routes.default;
}
