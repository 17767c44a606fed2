const MAX_BYTES = 200;
/** Less than git allows, so that the name is safe in a shell, a prompt and Markdown. */
const PART = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.+-]*$/u;

function isWellFormed(name: string): boolean {
  return (
    Buffer.byteLength(name) <= MAX_BYTES &&
    !/\.\.|^(refs|heads|tags|remotes|origin)\/|^HEAD$|^[0-9a-f]{40}$/i.test(name) &&
    name.split("/").every((part) => PART.test(part) && !/\.(lock)?$/.test(part))
  );
}

/** Whether a lane may work on a branch of this name. Git cannot keep both `a` and `a/b`. */
export function isUsableBranch(name: string, bases: readonly string[], existing: readonly string[]): boolean {
  return (
    isWellFormed(name) &&
    !bases.some((base) => base.toLowerCase() === name.toLowerCase()) &&
    !existing.some((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`))
  );
}
