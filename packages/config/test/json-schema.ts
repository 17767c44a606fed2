// Makes config.schema.json from the options' schema. A key's description is its doc comment.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { option } from "@linear-inbox/core";
import * as z from "zod";
import { formsOf, isOpen, keysOf, snakeCase } from "../src/file/keys.js";
import { fileSchema } from "../src/schema/file.js";

type Json = Record<string, unknown>;

const PACKAGES = fileURLToPath(new URL("../..", import.meta.url));
const VARIABLE = { $ref: "#/definitions/variable" };
const DURATION = { type: "string", pattern: "^ *(0|[0-9]*\\.?[0-9]+ *[A-Za-z]+) *$" };

/** A section's title, and those of the sections whose keys it takes over. */
const BORROWS: Record<string, string[]> = { file: ["inbox"], sync: ["retention"], account: ["filters"] };

// The file's own wording of a key goes before the library's.
const declarations = ["config/src/schema", "source-linear/src", "core/src/options"]
  .flatMap((folder) => readdirSync(join(PACKAGES, folder)).map((name) => join(PACKAGES, folder, name)))
  .filter((path) => path.endsWith(".ts"))
  .flatMap((path) => [...readFileSync(path, "utf8").matchAll(/ection\("([^"]+)", \{$(.*?)^\}\)/gms)]);

function descriptionOf(title: string, name: string): string {
  const titles = [title, ...(BORROWS[title] ?? [])];
  const comment = declarations
    .filter(([, declared = ""]) => titles.includes(declared))
    .flatMap(([, , body = ""]) => [...body.matchAll(/\/\*\*(.*?)\*\/\s*"?(\w+(?::<label>)?)/gs)])
    .find(([, , key]) => key === name)?.[1];
  if (!comment) throw new Error(`${name} in the section "${title}" has no doc comment`);
  return comment
    .replace(/\s*\n\s*\*?\s*/g, " ")
    .replace(/`[a-z]\w*`/g, snakeCase)
    .trim();
}

function defaultOf(schema: z.ZodType): Json {
  const hasDefault = schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return hasDefault && !(formsOf(schema)[0] instanceof z.ZodObject)
    ? { default: schema.def.defaultValue }
    : {};
}

function sectionOf(section: z.ZodObject, title: string, definitions: Json): Json {
  const properties: Json = {};
  const patternProperties: Json = {};
  for (const [key, name] of keysOf(section)) {
    const schema = section.shape[name];
    const entry = {
      description: descriptionOf(title, name),
      ...defaultOf(schema),
      ...schemaOf(schema, definitions),
    };
    if (key.endsWith("<label>")) patternProperties[`^${key.replace("<label>", "")}`] = entry;
    else properties[key] = entry;
  }
  const patterns = Object.keys(patternProperties).length > 0 && { patternProperties };
  return { type: "object", properties, ...patterns, additionalProperties: isOpen(section) };
}

/** The ways in which a file may write a value. */
function spellingsOf(schema: z.core.$ZodType, definitions: Json): Json[] {
  const inner = (one: z.core.$ZodType): Json[] => spellingsOf(one, definitions);
  if (schema === option.duration().in) return [DURATION, { enum: [0] }, VARIABLE];
  if (schema === option.argument) return [{ type: ["string", "number", "boolean"] }];
  if (schema instanceof z.ZodUnion) {
    const all = schema.options.flatMap(inner);
    return all.filter((one, at) => all.lastIndexOf(one) === at);
  }
  if (schema instanceof z.ZodPipe)
    return inner(
      schema.in instanceof z.ZodTransform || schema.out instanceof z.ZodLiteral ? schema.out : schema.in,
    );
  if (schema.def.innerType) return inner(schema.def.innerType);
  if (schema instanceof z.ZodString) return [{ type: ["string", "number"] }];
  if (schema instanceof z.ZodBoolean) return [{ type: "boolean" }, VARIABLE];
  if (schema instanceof z.ZodEnum) return [{ enum: schema.options }, VARIABLE];
  if (schema instanceof z.ZodLiteral)
    return schema.value === Infinity ? [] : [{ const: schema.value }, VARIABLE];
  if (schema instanceof z.ZodNumber)
    return [
      { type: schema.isInt ? "integer" : "number", minimum: schema.minValue, maximum: schema.maxValue },
      VARIABLE,
    ];
  if (schema instanceof z.ZodArray) {
    const array = { type: "array", items: { anyOf: inner(schema.element) } };
    return schema.element === option.argument ? [array] : [array, { type: "string" }];
  }
  if (schema instanceof z.ZodRecord)
    return [{ type: "object", additionalProperties: schemaOf(schema.valueType, definitions) }];
  if (!(schema instanceof z.ZodObject)) throw new Error(`a file cannot hold a ${schema.def.type}`);
  const title = schema.meta()?.title ?? "";
  const name = title.replaceAll(" ", "-");
  definitions[name] ??= sectionOf(schema, title, definitions);
  return [{ $ref: `#/definitions/${name}` }];
}

/** Any key may be left empty. None is required, since the local overlay may give it. */
function schemaOf(schema: z.core.$ZodType, definitions: Json): Json {
  return { anyOf: [...spellingsOf(schema, definitions), { type: "null" }] };
}

export function jsonSchema(): Json {
  const definitions: Json = { variable: { type: "string", pattern: "\\$\\{[A-Za-z_]" } };
  const root = schemaOf(fileSchema, definitions);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "linear-inbox config",
    ...root,
    definitions,
  };
}
