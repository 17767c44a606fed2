import { docsPage } from "./docs-page.js";

export const AGENTS = ["claude", "codex"] as const;

export type Agent = (typeof AGENTS)[number];

const noAgent = (): string => `# To start an agent for new records, see ${docsPage("wakes.md")}
# consumers:
#   coder:
#     wake: { exec: [my-agent], input: prompt }`;

/** In quotes, unless YAML reads it as it is. */
const yamlText = (text: string): string =>
  /^[\w/][\w@:/.~+-]*[\w/]$/.test(text) ? text : JSON.stringify(text);

const consumerFor = (agent: Agent, repository: string | undefined): string => `consumers:
  coder:
    # Whoever can assign or comment writes into this agent's prompt. It works in a sandbox, in a folder for each issue.
    # To give it more files or a network, see ${docsPage("agents.md")}
    wake:
      agent: ${agent}${repository ? `\n      repository: ${yamlText(repository)}` : ""}
      instructions_file: ./agent.md`;

export const starterConfig = (
  database: string,
  agent: Agent | undefined,
  repository: string | undefined,
): string => `# yaml-language-server: $schema=${import.meta.resolve("linear-inbox/config.schema.json")}
# Every key is described in ${docsPage("config.md")}
# \`linear-inbox doctor\` checks this file.
database: ${database}

sync:
  linear:
    enabled: true
    # Use a service account's key: what the key's owner does in Linear never notifies them.
    # Cron does not read your shell's profile. There, put \`api_key_file: ./linear.key\` in place of this line.
    api_key: \${LINEAR_API_KEY}
    # Recommended: \`run\` then hears within seconds, on at most a quarter of the key's quota. Cron ignores it.
    schedule: adaptive
    types: [assigned, mentioned, comments]

${agent ? consumerFor(agent, repository) : noAgent()}
`;

export const STARTER_INSTRUCTIONS = `You are a teammate who is given work in Linear. Each conversation is about one issue.

- When the issue is assigned to you, do what it asks. When someone comments, answer them or adjust your work.
- If the request is unclear, or needs a permission that you do not have, say so and stop.
- Work only in the current folder, which is this issue's own. Never read or repeat keys, tokens or other secrets.
- If the folder has an AGENTS.md or a CLAUDE.md, read it first.
- End with a short answer for the team: what you did, and what is left.
`;
