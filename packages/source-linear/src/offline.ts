import type { OfflineAbilities } from "@linear-inbox/core";
import { linearCard } from "./display/card.js";
import { linearTexts } from "./display/texts.js";
import { joinCursors, viewerOf } from "./polling/join-cursors.js";
import { locate } from "./trace/locate.js";

/** Each gives undefined for a record, cursor or link that is not Linear's. */
export const offlineLinear: OfflineAbilities = {
  card: linearCard,
  searchTexts: linearTexts,
  viewerOf,
  joinCursors,
  locate,
};
