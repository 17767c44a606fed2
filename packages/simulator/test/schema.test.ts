import {
  type GraphQLArgument,
  type GraphQLEnumValue,
  type GraphQLField,
  type GraphQLInputField,
  type GraphQLSchema,
  isEnumType,
  isIntrospectionType,
  isObjectType,
} from "graphql";
import { expect, test } from "vitest";
import { linearSchema } from "../../../test/support/linear-schema.js";
import { schema } from "../src/schema.js";

type Member = GraphQLField<unknown, unknown> | GraphQLInputField | GraphQLArgument | GraphQLEnumValue;

const isInternal = (description?: string | null) => /\[internal\]/i.test(description ?? "");

/** One line for each thing that a schema promises, leaving out the internal and the deprecated. */
function promises(source: GraphQLSchema): string[] {
  function describeMembers(owner: string, members: readonly Member[]): string[] {
    return members
      .filter((member) => !isInternal(member.description) && !member.deprecationReason)
      .flatMap((member) => [
        `${owner}.${member.name}: ${"type" in member ? member.type : "value"}`,
        ...describeMembers(`${owner}.${member.name}`, "args" in member ? member.args : []),
      ]);
  }

  // Linear marks these two internal, and yet gives them in public fields.
  return Object.values(source.getTypeMap())
    .filter(
      (type) =>
        !isIntrospectionType(type) &&
        (["PullRequest", "Post"].includes(type.name) || !isInternal(type.description)),
    )
    .flatMap((type) => [
      `${type.name} is a ${type.constructor.name}`,
      ...(isObjectType(type)
        ? type.getInterfaces().map((parent) => `${type.name} implements ${parent}`)
        : []),
      ...describeMembers(type.name, isEnumType(type) ? type.getValues() : []),
      ...describeMembers(type.name, "getFields" in type ? Object.values(type.getFields()) : []),
    ]);
}

if (linearSchema) {
  const promised = new Set(promises(linearSchema));
  test("every type, field and argument is in Linear's public schema, with the same nullability", () => {
    expect(promises(schema)).toContain("Query.notifications.first: Int");
    expect(promises(schema).filter((line) => !promised.has(line))).toEqual([]);
  });
} else {
  test.skip("the comparison with Linear's schema is skipped: LINEAR_SCHEMA names no file", () => {});
}
