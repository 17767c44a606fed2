import { HOUR } from "@linear-inbox/core";
import { expect, test } from "vitest";
import { afterStatedWait, allowance, NO_STREAK } from "../src/wakes/pause.js";

test("a stated wait starts no wake until it ends, and then one", () => {
  const streak = afterStatedWait(NO_STREAK, 2 * HOUR, "allowance spent", 0);
  const limits = { pauseAfter: 3, openSince: [] };
  expect(allowance(streak, limits, HOUR)).toEqual({ slots: 0, waitMs: HOUR });
  expect(allowance(streak, limits, 2 * HOUR).slots).toBe(1);
});
