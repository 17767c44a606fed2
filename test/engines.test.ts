import { expect, test } from "vitest";
import { engines } from "./support/database.js";

test("the store, runner and wake tests run on Postgres too", ({ skip }) => {
  skip(
    !process.env.REQUIRE_POSTGRES && !process.env.TEST_DATABASE_URL,
    "set TEST_DATABASE_URL to add Postgres",
  );
  expect(engines).toEqual(["sqlite", "postgres"]);
});
