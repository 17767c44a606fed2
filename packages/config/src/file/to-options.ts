import { checkAt, OptionError, option } from "@linear-inbox/core";
import * as z from "zod";
import { isTree, type Tree } from "./document.js";
import { formsOf, isOpen, keysOf, unknownKeyFix } from "./keys.js";

type ResolvePath = (path: string) => string;

const flagText = z.string().trim().pipe(z.stringbool());

/** YAML takes `5` for a number, also where text is meant. */
function textOf(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() : undefined;
}

function treeOf(form: z.ZodObject | z.ZodRecord, tree: Tree, resolvePath: ResolvePath): Tree {
  const keys = form instanceof z.ZodObject ? keysOf(form) : new Map<string, string>();
  const entries = Object.entries(tree).map(([key, value]) => {
    const read = (schema: z.core.$ZodType, item: unknown): unknown =>
      checkAt([key], () => toOptions(schema, item, resolvePath));
    // A block of text in YAML ends in a line break.
    if (form instanceof z.ZodRecord) return [key, read(form.valueType, textOf(value) ?? value ?? "")];
    const name = keys.get(key);
    if (name) return [name, read(form.shape[name], value)];
    if (isOpen(form)) return [key, value];
    throw new OptionError([key], "is not a known key", unknownKeyFix(key, [...keys.keys()]));
  });
  return Object.fromEntries(entries);
}

/**
 * What a file says, as code would give it. Any value may come from a variable, and so as text.
 * Nothing is judged here: a value that does not fit is passed on for the schema to refuse.
 */
export function toOptions(schema: z.core.$ZodType, value: unknown, resolvePath: ResolvePath): unknown {
  const forms = formsOf(schema);
  const isSwitch = forms.some((form) => form instanceof z.ZodBoolean || form._zod.values?.has(false));
  if (isTree(value)) {
    const form = forms.find((one) => one instanceof z.ZodObject || one instanceof z.ZodRecord);
    if (!form) return value;
    return isSwitch && Object.keys(value).length === 0 ? undefined : treeOf(form, value, resolvePath);
  }
  if (Array.isArray(value)) {
    const item = forms.find((form) => form instanceof z.ZodArray)?.element;
    const kept = item === option.argument ? value : value.filter((entry) => textOf(entry) !== "");
    return item ? kept.map((entry) => toOptions(item, entry, resolvePath)) : value;
  }
  const [form] = forms;
  const text = textOf(value);
  const flag = isSwitch ? flagText.safeParse(value).data : undefined;
  if (flag !== undefined) return flag;
  if (form === option.argument) return value === undefined ? value : String(value);
  if (text === undefined) return value;
  if (form === option.path) return text ? resolvePath(text) : undefined;
  if (form instanceof z.ZodEnum) return text.toLowerCase();
  if (form instanceof z.ZodNumber && text) return Number(text);
  const takesCommas = form instanceof z.ZodArray && form.element !== option.argument;
  return takesCommas ? toOptions(form, text.split(","), resolvePath) : text;
}
