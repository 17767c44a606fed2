import { compileGlobs, teamNames, type WakePayload } from "@linear-inbox/core";
import { addressOf } from "./address.js";

/** One entry of `repository`. */
export interface Entry {
  url: string;
  base?: string | undefined;
  teams?: readonly string[] | undefined;
  projects?: readonly string[] | undefined;
  labels?: readonly string[] | undefined;
  setup?: readonly string[] | undefined;
  publish?: readonly string[] | undefined;
  reviewState: string;
}

/** A consumer's repositories, and what their commands need. */
export interface Repositories {
  consumer: string;
  entries: readonly Entry[];
  workdir: string;
  /** The config's folder. */
  cwd: string;
  /** For git, `setup` and `publish`. */
  env: NodeJS.ProcessEnv;
  redact(text: string): string;
}

/** The first entry that matches the issue as it stands, or else as its newest record has it. */
export function matchingEntry(
  entries: readonly Entry[],
  { context, records }: WakePayload,
): Entry | undefined {
  const recorded = records.findLast(({ scope }) => scope?.issue)?.scope;
  if (!recorded) return undefined;
  const scope = context?.issue ?? recorded;
  const labelNames = context?.labels ?? recorded.labels?.map(({ name }) => name) ?? [];
  const labelIds = recorded.labels?.flatMap(({ id, name }) => (labelNames.includes(name) ? id : [])) ?? [];
  const passes = (globs: readonly string[] | undefined, names: (string | undefined)[]): boolean =>
    !globs?.length || compileGlobs(globs)(names) !== undefined;
  return entries.find(
    ({ teams, projects, labels }) =>
      passes(teams, teamNames(scope.team && { team: scope.team })) &&
      passes(projects, [scope.project?.id, scope.project?.name]) &&
      passes(labels, [...labelNames, ...labelIds]),
  );
}

/** Tells apart the entries of one URL. */
export function selectorOf({ base, teams, projects, labels }: Entry): string {
  return JSON.stringify([base, teams, projects, labels]);
}

/** The entry that a lane began with, as the config has it now. */
export function keptEntry(
  entries: readonly Entry[],
  kept: { url: string; selector: string },
): Entry | undefined {
  const ofUrl = entries.filter(({ url }) => addressOf(url).shown === kept.url);
  return ofUrl.find((entry) => selectorOf(entry) === kept.selector) ?? ofUrl[0];
}
