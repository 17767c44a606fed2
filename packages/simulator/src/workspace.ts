import { EventEmitter } from "node:events";
import type {
  Comment,
  Document,
  ExternalUser,
  Initiative,
  Issue,
  Notification,
  Project,
  Reaction,
  State,
  StateChange,
  Team,
  User,
} from "./entities.js";
import type { Random } from "./random.js";
import { Table } from "./table.js";

export const WORKSPACE_URL = "https://linear.app/simulated";
const PERSONAL_KEY_PREFIX = "lin_api_";
const DEFAULT_TEAM = { key: "ENG", name: "Engineering" };
const PRIORITY_LABELS = ["No priority", "Urgent", "High", "Medium", "Low"];

type UserOptions = Partial<Omit<User, "id">>;
type IssueOptions = Partial<
  Omit<
    Issue,
    | "identifier"
    | "previousIdentifiers"
    | "url"
    | "priorityLabel"
    | "updatedAt"
    | "archivedAt"
    | "trashed"
    | "history"
  >
>;
export const KEY_SCOPES = ["read", "write", "comments:create", "initiative:read", "customer:read"] as const;
export type KeyScope = (typeof KEY_SCOPES)[number];

/** Fills the workspace. Nothing here notifies anyone. */
export interface Directory {
  addUser(options?: UserOptions): User;
  /** Adds a team, or returns the one that has this key. */
  addTeam(options: { key: string; name?: string }): Team;
  addProject(options: { name: string; description?: string }): Project;
  /** Adds an issue, by default to the team `ENG`. */
  addIssue(options?: IssueOptions): Issue;
  /** Replaces a team's workflow. The default is Triage, Backlog, Todo, In Progress, In Review, Done, Canceled and Duplicate. */
  setStates(team: Team, states: State[]): void;
  /** Returns a new personal key for `user`, by default a new user. */
  addKey(user?: User): string;
  /** Limits what a key may write, and what an app may read. A new key has every scope. */
  setScopes(key: string, scopes: KeyScope[]): void;
  revokeKey(key: string): void;
}

/** Everything that the simulated Linear holds. */
export interface Workspace {
  readonly directory: Directory;
  readonly viewer: User;
  readonly teammate: User;
  /** By key. */
  readonly teams: Map<string, Team>;
  readonly keys: Map<string, User>;
  readonly scopes: Map<string, KeyScope[]>;
  /** By token: when it stops working. */
  readonly expiries: Map<string, number>;
  /** By team id, for the teams that do not have the default. */
  readonly states: Map<string, State[]>;
  readonly reactions: Reaction[];
  readonly stateChanges: StateChange[];
  readonly users: Map<string, User>;
  readonly externalUsers: Map<string, ExternalUser>;
  readonly issues: Map<string, Issue>;
  /** By name. */
  readonly initiatives: Map<string, Initiative>;
  /** Who is subscribed to everything that is written through the API. */
  readonly subscribers: Set<User>;
  readonly notifications: Table<Notification>;
  readonly comments: Table<Comment>;
  readonly documents: Table<Document>;
  /** Emits each new notification under the id of its recipient. */
  readonly arrivals: EventEmitter;
  /** Takes the next number of that team. */
  nextPlaceIn(team: Team): Pick<Issue, "team" | "identifier" | "url">;
  now(): number;
  newId(): string;
}

export function createWorkspace(now: () => number, random: Random): Workspace {
  const keys = new Map<string, User>();
  const scopes = new Map<string, KeyScope[]>();
  const states = new Map<string, State[]>();
  const teams = new Map<string, Team>();
  const issueCounts = new Map<string, number>();
  const users = new Map<string, User>();
  const issues = new Map<string, Issue>();
  let userCount = 0;

  function nextPlaceIn(team: Team): Pick<Issue, "team" | "identifier" | "url"> {
    const number = (issueCounts.get(team.id) ?? 0) + 1;
    issueCounts.set(team.id, number);
    const identifier = `${team.key}-${number}`;
    return { team, identifier, url: `${WORKSPACE_URL}/issue/${identifier}` };
  }

  const directory: Directory = {
    addUser({ name = `User ${++userCount}`, displayName, email, ...flags } = {}) {
      const handle = displayName ?? name.toLowerCase().replaceAll(/\s+/g, ".");
      const address = email ?? `${handle}@example.com`;
      const { app = false, guest = false, supportsAgentSessions = false } = flags;
      const user = {
        id: random.uuid(),
        name,
        displayName: handle,
        email: address,
        app,
        guest,
        supportsAgentSessions,
      };
      users.set(user.id, user);
      return user;
    },
    addTeam({ key, name }) {
      const team = teams.get(key) ?? { id: random.uuid(), key, name: key };
      team.name = name ?? team.name;
      teams.set(key, team);
      return team;
    },
    addProject({ name, description = "" }) {
      const id = random.uuid();
      return { id, name, description, url: `${WORKSPACE_URL}/project/${id}` };
    },
    addIssue(options = {}) {
      const team = options.team ?? teams.get(DEFAULT_TEAM.key) ?? directory.addTeam(DEFAULT_TEAM);
      const createdAt = options.createdAt ?? now();
      const issue: Issue = {
        id: options.id ?? random.uuid(),
        ...nextPlaceIn(team),
        previousIdentifiers: [],
        title: options.title ?? `Issue ${issueCounts.get(team.id)}`,
        description: options.description ?? null,
        priority: options.priority ?? 0,
        get priorityLabel() {
          return PRIORITY_LABELS[this.priority] ?? "No priority";
        },
        state: options.state ?? { name: "Todo", type: "unstarted" },
        assignee: options.assignee ?? null,
        delegate: options.delegate ?? null,
        project: options.project ?? null,
        labels: options.labels ?? [],
        parent: options.parent ?? null,
        blockedBy: options.blockedBy ?? [],
        attachments: options.attachments ?? [],
        creator: options.creator === undefined ? teammate : options.creator,
        createdAt,
        updatedAt: createdAt,
        archivedAt: null,
        trashed: null,
        history: [],
      };
      issues.set(issue.id, issue);
      return issue;
    },
    addKey(user = directory.addUser()) {
      const key = newPersonalKey(random);
      keys.set(key, user);
      return key;
    },
    setStates: (team, workflow) => void states.set(team.id, workflow),
    setScopes: (key, allowed) => void scopes.set(key, allowed),
    revokeKey(key) {
      keys.delete(key);
    },
  };

  const viewer = directory.addUser({ name: "Agent" });
  const teammate = directory.addUser({ name: "Test Teammate", displayName: "teammate" });

  return {
    directory,
    viewer,
    teammate,
    teams,
    keys,
    scopes,
    expiries: new Map(),
    states,
    reactions: [],
    stateChanges: [],
    users,
    externalUsers: new Map(),
    issues,
    initiatives: new Map(),
    subscribers: new Set(),
    notifications: new Table(),
    comments: new Table(),
    documents: new Table(),
    arrivals: new EventEmitter().setMaxListeners(0),
    nextPlaceIn,
    now,
    newId: random.uuid,
  };
}

/** Linear takes an issue's id or its identifier. That it takes an earlier one too is assumed, since old links redirect. */
export function findIssue({ issues }: Workspace, name: string): Issue | undefined {
  const isNamed = ({ identifier, previousIdentifiers }: Issue): boolean =>
    [identifier, ...previousIdentifiers].includes(name.toUpperCase());
  return issues.get(name) ?? [...issues.values()].find(isNamed);
}

/** `ENG` is made on first use, so that it takes no seeded id before then. */
export function allTeams({ teams, directory }: Workspace): Team[] {
  if (!teams.has(DEFAULT_TEAM.key)) directory.addTeam(DEFAULT_TEAM);
  return [...teams.values()];
}

export function findTeam(workspace: Workspace, name: string): Team | undefined {
  return allTeams(workspace).find(({ id, key }) => id === name || key === name);
}

export function profileUrl(handle: string): string {
  return `${WORKSPACE_URL}/profiles/${handle}`;
}

export function newPersonalKey(random: Random): string {
  return PERSONAL_KEY_PREFIX + random.hex(40);
}

export function tokenOf(authorization: string): string {
  return authorization.replace(/^Bearer +/i, "");
}

/** A personal key goes bare, and an OAuth token with `Bearer`. */
export function authenticate(
  { keys, expiries, now }: Workspace,
  authorization: string,
): User | "bearer-key" | "wrong-key" {
  const token = tokenOf(authorization);
  const [bearer, personal] = [token !== authorization, token.startsWith(PERSONAL_KEY_PREFIX)];
  if (bearer && personal) return "bearer-key";
  if ((expiries.get(token) ?? Infinity) <= now()) return "wrong-key";
  return ((bearer || personal) && keys.get(token)) || "wrong-key";
}
