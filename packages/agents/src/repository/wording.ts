import { textOf } from "./local-git.js";
import { oneLine } from "./one-line.js";
import type { State } from "./state.js";

const MAX_NAMED = 20;
const MAX_CODE_LENGTH = 600;

/** Text that others wrote, as one span of Markdown code that it cannot leave. */
export function code(text: string): string {
  return `\`${oneLine(text, MAX_CODE_LENGTH).replaceAll("`", "'")}\``;
}

/** For paths as git gave them. */
export function fileList(paths: readonly string[]): string {
  const named = paths.slice(0, MAX_NAMED).map((path) => code(textOf(path).slice(0, 200)));
  return named.join(", ") + (paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "");
}

export const NO_REPOSITORY =
  "No repository is configured for this request, so your folder is no checkout and nothing in it is pushed. Answer without one, and say so if the work needs it.";

/** What the agent is told of its folder. */
export function folderNote({ branch, base, conflicts, leftOver }: State, isStale: boolean): string {
  return [
    `Your folder is a checkout of the issue's repository, on the branch ${code(branch)}, whose base is ${code(`origin/${base}`)}.`,
    "You can read its history and diffs with git, but not commit, switch or push. Empty dot files that `git status` lists may be the sandbox's own, and are not committed.",
    "When you finish, the files that you changed are committed and pushed for you, so leave no others behind. To only answer, change nothing.",
    isStale && "The latest commits of the remote could not be brought in.",
    leftOver &&
      "A turn that did not finish left changes, which `git diff HEAD` shows. They are pushed only if you change a file, and then all of them, so undo those that are not wanted.",
    conflicts?.length &&
      `Commits that others pushed were merged in, and conflict with your work in these files: ${fileList(conflicts)}. Resolve that, and keep their changes. Nothing is pushed while a conflict marker remains.`,
  ]
    .filter(Boolean)
    .join(" ");
}
