import type { WebhookContext } from "@linear-inbox/core";
import * as z from "zod";
import { type Client, failedFor } from "../client/index.js";
import type { AuthorFilter } from "../filters.js";
import {
  COMMENT_ACTORS,
  COMMENT_AUTHOR,
  COMMENT_FIELDS,
  commentSchema,
  EXTERNAL_USER_FIELDS,
  issueFields,
  type Lookups,
  lookUp,
  namedViewerSchema,
  PROJECT_FIELDS,
  type Row,
  rowSchema,
  TEAM_FIELDS,
  UPDATE_FIELDS,
  USER_FIELDS,
  VIEWER_FIELDS,
  type Viewer,
} from "../mapping/index.js";
import { readAnswer } from "../polling/queries.js";

// A payload lacks much of what a record shows, so entities are fetched with the fields that a poll selects.

const issueAndTeam = (labels: boolean): string => `${issueFields(labels)} team { ${TEAM_FIELDS} }`;
const issueQuery = (labels: boolean): string =>
  `query DeliveredIssue($id: String!, $texts: Boolean!) { found: issue(id: $id) { ${issueAndTeam(labels)} } }`;
const commentQuery = (labels: boolean): string => `query DeliveredComment($id: String!, $texts: Boolean!) {
  viewer { ${VIEWER_FIELDS} }
  found: comment(id: $id) {
    ${COMMENT_FIELDS} parentId ${COMMENT_ACTORS}
    parent { ${COMMENT_FIELDS} ${COMMENT_AUTHOR} }
    issue { ${issueAndTeam(labels)} }
    projectUpdate { id ${UPDATE_FIELDS} project { ${PROJECT_FIELDS} } }
  }
}`;
const USER = `query DeliveredUser($id: String!) { found: user(id: $id) { ${USER_FIELDS} } }`;
const EXTERNAL_USER = `query DeliveredExternalUser($id: String!) { found: externalUser(id: $id) { ${EXTERNAL_USER_FIELDS} } }`;

const row = rowSchema.shape;
const issueSchema = row.issue.unwrap().unwrap().extend({ team: row.team });
const threadSchema = commentSchema.extend({
  parentId: row.parentCommentId,
  actor: row.actor,
  botActor: row.botActor,
  externalUserActor: row.externalUserActor,
  parent: row.parentComment,
  issue: issueSchema.nullish(),
  projectUpdate: row.projectUpdate
    .unwrap()
    .unwrap()
    .extend({ id: z.string(), project: row.project })
    .nullish(),
});

export type Thread = z.infer<typeof threadSchema>;

/** Each gives undefined for an entity that is gone. Any other failure throws, so that Linear delivers again. */
export class Entities {
  /** Whether an answer was too large with its texts. */
  textsOmitted = false;
  /** Known once a comment is fetched. */
  viewer: Viewer | undefined;
  readonly #client: Client;
  readonly #labels: boolean;
  readonly #asides: boolean;
  readonly #mayRead: AuthorFilter | undefined;

  constructor(
    client: Client,
    { labels = false, asides = false }: Pick<WebhookContext, "labels" | "asides">,
    mayRead?: AuthorFilter,
  ) {
    this.#asides = asides;
    this.#mayRead = mayRead;
    this.#client = client;
    this.#labels = labels;
  }

  lookUp(row: Row): Promise<Lookups> {
    return lookUp([row], async (query, variables) => (await this.#client.request(query, variables)).data, {
      mayRead: this.#mayRead,
      asidesFor: this.#asides ? this.viewer : undefined,
    });
  }

  issue(id: string): Promise<z.infer<typeof issueSchema> | undefined> {
    return this.#find(issueQuery(this.#labels), issueSchema, { id, texts: true });
  }

  thread(commentId: string): Promise<Thread | undefined> {
    return this.#find(commentQuery(this.#labels), threadSchema, { id: commentId, texts: true });
  }

  /** Only Linear's API says whether a user is an app, which `include_bots` needs. */
  account(id: string, { isExternal }: { isExternal: boolean }): Promise<Thread["actor"]> {
    return this.#find(isExternal ? EXTERNAL_USER : USER, row.actor, { id });
  }

  async #find<T>(
    query: string,
    found: z.ZodType<T>,
    variables: { id: string; texts?: boolean },
  ): Promise<T | undefined> {
    try {
      const schema = z.object({ found, viewer: namedViewerSchema.optional() });
      const answer = readAnswer(schema, await this.#client.request(query, variables));
      this.viewer ??= answer.viewer;
      return answer.found;
    } catch (error) {
      if (failedFor(error, "not-found")) return undefined;
      if (!failedFor(error, "too-large") || !variables.texts) throw error;
      this.textsOmitted = true;
      return this.#find(query, found, { ...variables, texts: false });
    }
  }
}
