const NAME_WIDTH = 54;
const LINE_WIDTH = 110;

export function number(value) {
  const digits = Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString("en-US", digits);
}

const amount = (value, unit) => `${number(value)}${/^[×%/]|^$/.test(unit) ? "" : " "}${unit}`;
const line = (name, value, rest) => `  ${name.padEnd(NAME_WIDTH)} ${value.padStart(13)}  ${rest}`.trimEnd();

function seriesLine({ name, unit, median, q1, q3, count }) {
  const spread = count > 1 ? `${number(q1)} to ${number(q3)}, n=${number(count)}` : "once";
  return line(name, amount(median, unit), `(${spread})`);
}

function figureLine({ name, value, unit, target, met }) {
  if (!target) return line(name, amount(value, unit), "");
  const bound = "atMost" in target ? `≤ ${amount(target.atMost, unit)}` : `≥ ${amount(target.atLeast, unit)}`;
  return line(name, amount(value, unit), `target ${bound}: ${met ? "met" : "MISSED"}`);
}

function wrap(text) {
  const lines = text.replace(/\s+/g, " ").match(new RegExp(`\\S.{0,${LINE_WIDTH}}(?= |$)`, "g"));
  return lines.map((part) => `  | ${part}`);
}

export function machineLines({ cpu, cores, memoryGiB, platform, load, node, sqlite, fsync }, quick) {
  return [
    `${cpu}, ${cores} cores, ${memoryGiB} GiB, ${platform}, load ${number(load)}; Node ${node}, SQLite ${sqlite}`,
    "Each series is a median, with its quartiles and its number of samples.",
    ...(quick ? ["--quick: smaller sizes and fewer rounds. These figures are not for quoting."] : []),
    seriesLine(fsync),
  ];
}

export function rowLines({ name, title, skipped, failed, method, series, figures, seconds }) {
  const heading = `\n${name}: ${title}`;
  if (skipped) return [heading, `  skipped: ${skipped}`];
  if (failed) return [heading, `  FAILED: ${failed}`];
  return [
    `${heading} (${seconds} s)`,
    ...wrap(method),
    ...series.map(seriesLine),
    ...figures.map(figureLine),
  ];
}

export function verdictLine(rows) {
  const judged = rows.flatMap(({ figures = [] }) => figures).filter(({ target }) => target);
  const named = (label, test) => {
    const names = rows.filter(test).map(({ name }) => name);
    return names.length > 0 ? ` ${label}: ${names.join(", ")}.` : "";
  };
  return [
    `\n${judged.filter(({ met }) => met).length} of ${judged.length} targets met.`,
    named("MISSED in", ({ figures = [] }) => figures.some(({ met }) => met === false)),
    named("FAILED", ({ failed }) => failed),
    named("Skipped", ({ skipped }) => skipped),
  ].join("");
}
