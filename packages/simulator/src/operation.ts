import { type DocumentNode, GraphQLError, getOperationAST, Kind, parse, validate } from "graphql";
import * as z from "zod";
import { type Cost, compileComplexity, type Variables } from "./complexity.js";
import { schema } from "./schema.js";

const CACHE_LIMIT = 500;

const requestBody = z.object({
  query: z.string(),
  operationName: z.string().nullish(),
  variables: z.record(z.string(), z.unknown()).nullish(),
});

/** What a request asks for. Without a `document` it cannot run, and `problems` says why. */
export interface Operation {
  query: string;
  operationName: string | null;
  variables: Variables;
  complexity: number;
  /** The fields of a mutation. */
  mutations?: string[];
  document?: DocumentNode;
  problems?: string[];
}

interface Prepared extends Pick<Operation, "operationName" | "mutations" | "document" | "problems"> {
  cost?: Cost;
}

// Shared by all simulators, since a seeded test makes thousands that get the same few queries.
const cache = new Map<string, Prepared>();

export function readOperation(body: string): Operation {
  const request = requestBody.safeParse(parseJson(body)).data;
  if (!request) {
    const problems = ["The body must be a JSON object with a query."];
    return {
      query: "",
      operationName: null,
      variables: {},
      complexity: 0,
      problems,
    };
  }
  const { query, operationName = null } = request;
  const key = `${operationName ?? ""}\n${query}`;
  const prepared = cache.get(key) ?? prepare(query, operationName);
  if (cache.size >= CACHE_LIMIT) cache.clear();
  cache.set(key, prepared);

  const { cost, ...rest } = prepared;
  const variables = request.variables ?? {};
  return { ...rest, query, variables, complexity: cost?.(variables) ?? 0 };
}

function prepare(query: string, operationName: string | null): Prepared {
  try {
    const document = parse(query);
    const operation = getOperationAST(document, operationName);
    if (!operation)
      return {
        operationName,
        problems: ["The request must name one operation."],
      };
    const name = operation.name?.value ?? null;
    const problems = validate(schema, document).map(({ message }) => message);
    if (problems.length > 0) return { operationName: name, problems };
    return {
      operationName: name,
      document,
      ...(operation.operation === "mutation" && {
        mutations: operation.selectionSet.selections.flatMap((node) =>
          node.kind === Kind.FIELD ? node.name.value : [],
        ),
      }),
      cost: compileComplexity(document, operation),
    };
  } catch (error) {
    if (error instanceof GraphQLError) return { operationName, problems: [error.message] };
    throw error;
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
