import type { LoggedRequest } from "@linear-inbox/simulator";
import {
  type GraphQLSchema,
  getVariableValues,
  Kind,
  parse,
  TypeInfo,
  validate,
  visit,
  visitWithTypeInfo,
} from "graphql";

const MAX_COMPLEXITY = 10_000;

interface Member {
  name: string;
  description?: string | null | undefined;
  deprecationReason?: string | null | undefined;
}

function unpromised(member: Member | null | undefined): string[] {
  if (member?.deprecationReason) return [`${member.name} is deprecated`];
  return member && /\[internal\]/i.test(member.description ?? "") ? [`${member.name} is internal`] : [];
}

type Sent = Pick<LoggedRequest, "query" | "variables" | "complexity">;

function audit(schema: GraphQLSchema, { query, variables, complexity }: Sent): string[] {
  const document = parse(query);
  const problems = validate(schema, document).map(({ message }) => message);
  if (complexity >= MAX_COMPLEXITY) problems.push(`costs ${complexity} points`);
  for (const definition of document.definitions) {
    if (definition.kind !== Kind.OPERATION_DEFINITION) continue;
    const { errors = [] } = getVariableValues(schema, definition.variableDefinitions ?? [], variables);
    problems.push(...errors.map(({ message }) => message));
  }
  const types = new TypeInfo(schema);
  visit(
    document,
    visitWithTypeInfo(types, {
      Field: () => void problems.push(...unpromised(types.getFieldDef())),
      Argument: () => void problems.push(...unpromised(types.getArgument())),
    }),
  );
  return problems;
}

/** What is wrong with requests that were sent: invalid, internal, deprecated or too complex. */
export function auditRequests(schema: GraphQLSchema, requests: readonly Sent[]): string[] {
  return [...new Set(requests.flatMap((request) => audit(schema, request)))];
}
