import { isTree, type Path, type Tree } from "./document.js";

export interface Unset {
  path: Path;
  variable: string;
}

const REFERENCE = /\$(\$)?\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** The variable that a value consists of, if that is all it is. */
export function soleVariable(value: unknown): string | undefined {
  return typeof value === "string" ? /^\s*\$\{([A-Za-z_]\w*)(:-[^}]*)?\}\s*$/.exec(value)?.[1] : undefined;
}

/**
 * Fills `${VAR}` and `${VAR:-default}` in values; `$${VAR}` stays as `${VAR}`. A value with an unset
 * or empty variable becomes undefined, and is added to `unset`.
 */
export function fill(value: unknown, env: NodeJS.ProcessEnv, unset: Unset[], path: Path = []): unknown {
  if (Array.isArray(value)) {
    return value.map((item) => fill(item, env, unset, path)).filter((item) => item !== undefined);
  }
  if (isTree(value)) return fillTree(value, env, unset, path);
  if (typeof value !== "string") return value;
  const before = unset.length;
  const text = value.replace(REFERENCE, (all, escaped?: string, variable = "", fallback?: string) => {
    if (escaped) return all.slice(1);
    const found = env[variable] || fallback;
    if (found === undefined) unset.push({ path, variable });
    return found ?? "";
  });
  return unset.length > before ? undefined : text;
}

export function fillTree(tree: Tree, env: NodeJS.ProcessEnv, unset: Unset[], path: Path = []): Tree {
  const entries = Object.entries(tree).map(([key, child]) => [key, fill(child, env, unset, [...path, key])]);
  return Object.fromEntries(entries);
}
