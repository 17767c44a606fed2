import { resolveDate } from "./date-operand.js";
import type { User } from "./entities.js";

/** Who asks, and when, on Linear's clock. */
export interface Asker {
  user: User;
  now: number;
}

const lower = (value: unknown): string => String(value).toLowerCase();
const among = (value: unknown, list: unknown): boolean => Array.isArray(list) && list.includes(value);

/**
 * Whether a value passes a filter. The schema has checked the filter, so a key is an operator or else a field.
 * As in SQL, a missing value passes no comparison, not even `neq`.
 */
export function matches(value: unknown, filter: unknown, asker: Asker): boolean {
  // The only numbers that a filter compares are times.
  const read = (operand: unknown): unknown =>
    typeof value === "number" ? resolveDate(operand, asker.now) : operand;
  return Object.entries(filter ?? {}).every(([key, operand]) => {
    if (operand == null) return true;
    if (key === "null") return (value == null) === operand;
    if (key === "and") return [operand].flat().every((part) => matches(value, part, asker));
    if (key === "or") return [operand].flat().some((part) => matches(value, part, asker));
    if (value == null) return false;
    if (key === "eq") return value === read(operand);
    if (key === "neq") return value !== read(operand);
    if (key === "gt") return Number(value) > Number(read(operand));
    if (key === "gte") return Number(value) >= Number(read(operand));
    if (key === "lt") return Number(value) < Number(read(operand));
    if (key === "lte") return Number(value) <= Number(read(operand));
    if (key === "eqIgnoreCase") return lower(value) === lower(operand);
    if (key === "in") return among(value, operand);
    if (key === "nin") return !among(value, operand);
    if (key === "isMe") return matches(value === asker.user, operand, asker);
    return matches(Reflect.get(Object(value), key), operand, asker);
  });
}
