import type * as z from "zod";
import { parseSchedule } from "../schedule.js";
import type { Condense } from "../source.js";
import {
  callback,
  duration,
  filledText,
  flag,
  list,
  number,
  openSection,
  readableBy,
  section,
} from "./values.js";

// Options that any source may have.

const globs = list(filledText).default([]);

export const filterRulesSchema = section("filters", {
  /** Keep events by apps, bots, external users and the system. Assignments by them are always kept. */
  includeBots: flag.default(false),
  /** Globs on ids, or members' e-mail addresses. Names do not count, since anyone can take one. */
  allowActors: globs,
  /** Globs on ids, names, handles or e-mail addresses. */
  denyActors: globs,
  /** Globs on the keys, names or ids of the only teams to keep. */
  allowTeams: globs,
  /** Globs on the keys, names or ids of teams to drop. */
  denyTeams: globs,
});

/** What is filtered before storage. Lists hold globs; deny wins, and an allow list fails closed. */
export interface FilterRules extends z.input<typeof filterRulesSchema> {}

export const scheduleSchema = readableBy(filledText, (text) => parseSchedule(text));

export const quotaShareSchema = number(0.001, 1, { whole: false });

export const condenseSchema = openSection("condense", {
  run: callback<Condense["run"]>(),
  /** Shorter content is left alone. Default 2,000 characters. */
  minLength: number(0, 10_000_000).optional(),
  /** For each record. Default 30s. */
  timeout: duration().optional(),
});
