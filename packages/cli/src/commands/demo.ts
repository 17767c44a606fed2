import type { Command } from "commander";
import { examples } from "../help.js";
import { globalsOf } from "../session.js";

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("show the whole flow against a simulated Linear; needs no key")
    .addHelpText("after", examples("demo"))
    .action(async (_flags: object, command: Command) => {
      const { runDemo } = await import("../demo/tour.js");
      await runDemo(globalsOf(command).output);
    });
}
