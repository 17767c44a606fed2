import { existsSync, readFileSync } from "node:fs";
import { buildSchema, type GraphQLSchema } from "graphql";

const path = process.env.LINEAR_SCHEMA;

/** Linear's published schema, if `LINEAR_SCHEMA` names a copy of it. It is not kept in this repository. */
export const linearSchema: GraphQLSchema | undefined =
  path && existsSync(path) ? buildSchema(readFileSync(path, "utf8"), { assumeValid: true }) : undefined;

// The default reporter does not print a skipped test's name.
if (!linearSchema)
  process.stderr.write("A check against Linear's schema is skipped: LINEAR_SCHEMA names no file.\n");
