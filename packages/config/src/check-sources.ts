import {
  checkAt,
  checkName,
  checkOptions,
  condenseSchema,
  filterRulesSchema,
  OptionError,
  option,
  quotaShareSchema,
  type Source,
  scheduleSchema,
} from "@linear-inbox/core";

const sourceSchema = option.openSection("source", {
  schedule: scheduleSchema.optional(),
  quotaShare: quotaShareSchema.optional(),
  rules: filterRulesSchema.optional(),
  condense: condenseSchema.optional(),
});

function refuse(problem: string, fix: string): never {
  throw new OptionError(["sources"], problem, fix);
}

/** A source in code may be the user's own, which nothing else has checked. */
export function checkSources(sources: readonly Source[]): void {
  for (const [at, source] of sources.entries()) {
    if (typeof source?.poll !== "function")
      refuse(`entry ${at} has no poll function`, "Give linear({ … }), or an object with name and poll.");
    const { name } = source;
    if (typeof name !== "string") refuse(`entry ${at} has no name`, 'Give it one, such as "rss".');
    if (checkName(name, "source", ["sources"]) !== name)
      refuse(`"${name}" is not in lower case`, "Rename it.");
    if (sources.findIndex((other) => other.name === name) !== at)
      refuse(`two are named "${name}"`, 'Name each, such as linear({ name: "linear:work" }).');
    checkAt(["sources", name], () => checkOptions(sourceSchema, source));
  }
}
