import {
  type DocumentNode,
  type FieldNode,
  Kind,
  type OperationDefinitionNode,
  type SelectionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from "graphql";
import { DEFAULT_PAGE_SIZE } from "./pager.js";

export const MAX_COMPLEXITY = 10_000;
const CONNECTIONS = new Set([
  "notifications",
  "comments",
  "documents",
  "issueLabels",
  "labels",
  "children",
  "inverseRelations",
  "attachments",
  "states",
  "teams",
  "users",
  "workflowStates",
  "issues",
  "history",
]);

export type Variables = Record<string, unknown>;
export type Cost = (variables: Variables) => number;

/**
 * Linear's formula: 0.1 a scalar, 1 an object, and a connection's children times its page size.
 * Every fragment counts, though a row matches only some. The operation must be valid.
 */
export function compileComplexity(document: DocumentNode, operation: OperationDefinitionNode): Cost {
  const fragments = new Map(
    document.definitions
      .filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION)
      .map((fragment) => [fragment.name.value, fragment.selectionSet]),
  );

  // Costs are in tenths of a point, which keeps the sums exact.
  function ofSet(set: SelectionSetNode | undefined): Cost {
    const costs = set?.selections.map(ofSelection) ?? [];
    return (variables) => costs.reduce((sum, cost) => sum + cost(variables), 0);
  }

  function ofSelection(node: SelectionNode): Cost {
    if (node.kind === Kind.FRAGMENT_SPREAD) return ofSet(fragments.get(node.name.value));
    if (node.kind === Kind.INLINE_FRAGMENT) return ofSet(node.selectionSet);
    if (!node.selectionSet) return () => 1;
    const children = ofSet(node.selectionSet);
    return CONNECTIONS.has(node.name.value)
      ? (variables) => pageSize(node, variables) * children(variables)
      : (variables) => 10 + children(variables);
  }

  const tenths = ofSet(operation.selectionSet);
  const defaults: Variables = {};
  for (const { variable, defaultValue } of operation.variableDefinitions ?? []) {
    if (defaultValue) defaults[variable.name.value] = valueFromASTUntyped(defaultValue);
  }
  return (variables) => Math.ceil(tenths({ ...defaults, ...variables }) / 10);
}

function pageSize(field: FieldNode, variables: Variables): number {
  const argument = field.arguments?.find(({ name }) => name.value === "first");
  const first = argument && valueFromASTUntyped(argument.value, variables);
  return typeof first === "number" ? Math.max(0, first) : DEFAULT_PAGE_SIZE;
}
