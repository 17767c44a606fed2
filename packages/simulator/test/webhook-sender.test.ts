import { assertObjectType, type GraphQLObjectType, getNamedType, isNonNullType, isObjectType } from "graphql";
import { expect, test } from "vitest";
import { linearSchema } from "../../../test/support/linear-schema.js";
import { createSimulator } from "../src/index.js";

function misfits(type: GraphQLObjectType, value: object): string[] {
  const fields = type.getFields();
  const missing = Object.values(fields).filter(({ name, type }) => isNonNullType(type) && !(name in value));
  return [
    ...missing.map(({ name }) => `${type}.${name} is missing`),
    ...Object.entries(value).flatMap(([name, child]) => {
      const childType = getNamedType(fields[name]?.type);
      if (!childType) return `${type}.${name} is unknown`;
      return isObjectType(childType) ? [child].flat().flatMap((item) => misfits(childType, item)) : [];
    }),
  ];
}

if (linearSchema) {
  const schema = linearSchema;
  test("deliveries have every required field of Linear's payload types, and no unknown one", () => {
    const sim = createSimulator();
    const hook = sim.webhook("secret");
    const { comment } = sim.comment({ parent: sim.comment().comment });
    for (const { body } of [hook.comment(comment), hook.reaction({ comment }), hook.delegation()]) {
      const envelope = JSON.parse(body);
      const parts = { Entity: envelope, UserActor: envelope.actor, [envelope.type]: envelope.data };
      for (const [name, part] of Object.entries(parts)) {
        expect(misfits(assertObjectType(schema.getType(`${name}WebhookPayload`)), part)).toEqual([]);
      }
    }
  });
} else {
  test.skip("the comparison with Linear's payload types is skipped: LINEAR_SCHEMA names no file", () => {});
}
