import type { Agent } from "../agent.js";
import { clientEnv } from "../environment.js";

/** These would point git at another repository, as when the inbox is started from a hook. */
const NAMES_A_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|PREFIX|QUARANTINE_PATH|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;

/** For git, `setup` and `publish`. Like the client, they run outside the sandbox, and must load nothing from a lane. */
export function repositoryEnv(agent: Agent): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(clientEnv(agent)).filter(([name]) => !NAMES_A_REPOSITORY.test(name)),
  );
}
