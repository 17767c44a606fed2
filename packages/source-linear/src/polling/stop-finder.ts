import { isoTime, type PollContext, type Stop } from "@linear-inbox/core";
import type { Client } from "../client/index.js";
import { stopsAmong, typesOfStops } from "../mapping/index.js";
import type { Entry } from "./cursor.js";
import { Details, type Outcome } from "./details.js";
import { listAll, oldestFirst, type Window } from "./listing.js";

/** What a poll does for the stops that consumers act on. */
export interface StopFinder {
  /** The notification types that are fetched only as possible stops. */
  extraTypes: readonly string[];
  among(outcomes: readonly Outcome[], viewer: string): Stop[];
  /** Those of a period whose records are skipped. Work from before it may still be waiting. */
  inGap(gap: Omit<Window, "types">, viewer: string): Promise<Stop[]>;
  /** Whether a row that Linear would not serve is of an extra type. If so, it is given up with a warning. */
  giveUpIfExtra(row: Entry): Promise<boolean>;
}

export function createStopFinder(
  client: Client,
  { name, types }: { name: string; types: readonly string[] },
  { stops: kinds = [], logger }: PollContext,
): StopFinder {
  const stopTypes = typesOfStops(kinds);
  const extraTypes = stopTypes.filter((type) => !types.includes(type));
  const list = async (window: Window): Promise<Entry[]> =>
    window.types.length > 0 ? listAll(client, window) : [];
  const among: StopFinder["among"] = (outcomes, viewer) =>
    stopsAmong(
      outcomes.flatMap(({ draft }) => draft ?? []),
      kinds,
      viewer,
    );

  return {
    extraTypes,
    among,
    async inGap(gap, viewer) {
      const entries = oldestFirst(await list({ ...gap, types: stopTypes }));
      const stops: Stop[] = [];
      for await (const outcomes of new Details(client).of(entries))
        stops.push(...among([...outcomes], viewer));
      return stops;
    },
    async giveUpIfExtra({ id, createdAt }) {
      const listed = await list({
        types: extraTypes,
        from: isoTime(createdAt),
        before: createdAt + 1,
        known: [],
      });
      const isExtra = listed.some((row) => row.id === id);
      if (isExtra)
        logger.warn(`${name}: Linear would not serve notification ${id}, which may have been a stop`);
      return isExtra;
    },
  };
}
