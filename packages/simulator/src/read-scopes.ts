import { type DocumentNode, getNamedType, TypeInfo, visit, visitWithTypeInfo } from "graphql";
import { schema } from "./schema.js";
import { authenticate, type KeyScope, tokenOf, type Workspace } from "./workspace.js";

const SCOPE_OF_TYPE = new Map<string, KeyScope>([
  ["Initiative", "initiative:read"],
  ["InitiativeUpdate", "initiative:read"],
  ["Customer", "customer:read"],
  ["CustomerNeed", "customer:read"],
]);

const cache = new WeakMap<DocumentNode, Set<KeyScope>>();

function scopesOf(document: DocumentNode): Set<KeyScope> {
  const known = cache.get(document);
  if (known) return known;
  const scopes = new Set<KeyScope>();
  const types = new TypeInfo(schema);
  const Field = (): void => {
    const scope = SCOPE_OF_TYPE.get(getNamedType(types.getType())?.name ?? "");
    if (scope) scopes.add(scope);
  };
  visit(document, visitWithTypeInfo(types, { Field }));
  cache.set(document, scopes);
  return scopes;
}

/** The scope that an app lacks for what it selects. Linear may let a field pass that no row uses; this does not. */
export function missingReadScope(
  workspace: Workspace,
  document: DocumentNode | undefined,
  authorization: string,
): KeyScope | undefined {
  const granted = workspace.scopes.get(tokenOf(authorization));
  if (!granted || !document) return undefined;
  const user = authenticate(workspace, authorization);
  if (typeof user === "string" || !user.app) return undefined;
  return [...scopesOf(document)].find((scope) => !granted.includes(scope));
}
