import { randomUUID } from "node:crypto";
import { InboxError } from "@linear-inbox/core";
import * as z from "zod";
import { type Client, failedFor } from "../client/index.js";
import { readAnswer } from "../polling/queries.js";
import type { Account } from "./accounts.js";
import { DESCRIPTION, TITLE } from "./mark.js";
import { needed, TeammateRefused } from "./report.js";

const CREATE =
  "mutation SelftestCreate($input: IssueCreateInput!) { done: issueCreate(input: $input) { success } }";
const UPDATE = `mutation SelftestUpdate($id: String!, $input: IssueUpdateInput!) {
  done: issueUpdate(id: $id, input: $input) { success }
}`;
const ARCHIVE = "mutation SelftestArchive($id: String!) { done: issueArchive(id: $id) { success } }";
const DELETE = "mutation SelftestDelete($id: String!) { done: issueDelete(id: $id) { success } }";
const RESTORE = "mutation SelftestRestore($id: String!) { done: issueUnarchive(id: $id) { success } }";
const DELETE_COMMENT =
  "mutation SelftestDeleteComment($id: String!) { done: commentDelete(id: $id) { success } }";
const COMMENT =
  "mutation SelftestComment($input: CommentCreateInput!) { done: commentCreate(input: $input) { success } }";
const EDIT = `mutation SelftestEdit($id: String!, $body: String!) {
  done: commentUpdate(id: $id, input: { body: $body }) { success }
}`;
const doneSchema = z.object({ done: z.object({ success: z.literal(true) }) });

/** Sends a mutation whose field has the alias `done`. */
export async function mutate(
  client: Client,
  mutation: string,
  variables: Record<string, unknown>,
): Promise<void> {
  readAnswer(doneSchema, await client.request(mutation, variables));
}

async function asTeammate(
  client: Client,
  mutation: string,
  variables: Record<string, unknown>,
): Promise<void> {
  try {
    await mutate(client, mutation, variables);
  } catch (error) {
    if (error instanceof InboxError && error.code === "auth") throw new TeammateRefused(error.message);
    // A taken id means that an earlier try got through.
    if (!failedFor(error, "conflict")) throw error;
  }
}

/** The one issue of a self-test, and what the teammate does to it. */
export class TestIssue {
  /** Chosen here, so that the issue can be archived even if the answer to its creation is lost. */
  readonly id = randomUUID();
  /** A creation that failed may still have got through. */
  made: "no" | "perhaps" | "yes" = "no";
  readonly #teammate: () => Client;
  readonly #agent: Account;

  constructor(teammate: () => Client, agent: Account) {
    this.#teammate = teammate;
    this.#agent = agent;
  }

  async create(client: Client): Promise<void> {
    const { id: teamId } = this.#agent.team;
    const input = {
      id: this.id,
      teamId,
      title: TITLE,
      description: DESCRIPTION,
      stateId: this.#state("unstarted"),
    };
    this.made = "perhaps";
    await asTeammate(client, CREATE, { input }).catch((error: unknown) => {
      if (error instanceof TeammateRefused) this.made = "no";
      throw error;
    });
    this.made = "yes";
  }

  archive(client: Client): Promise<void> {
    return mutate(client, ARCHIVE, { id: this.id });
  }

  remove(how: "archive" | "delete"): Promise<void> {
    return asTeammate(this.#teammate(), how === "archive" ? ARCHIVE : DELETE, { id: this.id });
  }

  restore(): Promise<void> {
    return asTeammate(this.#teammate(), RESTORE, { id: this.id });
  }

  /** An app is an issue's delegate, and a person its assignee. */
  assign(toAgent: boolean): Promise<void> {
    const { id, app } = this.#agent.user;
    return this.#update({ [app ? "delegateId" : "assigneeId"]: toAgent ? id : null });
  }

  moveTo(type: "unstarted" | "completed" | "canceled"): Promise<void> {
    return this.#update({ stateId: needed(this.#state(type), `the team has no ${type} state`) });
  }

  comment(id: string, body: string, parentId?: string): Promise<void> {
    const input = { id, issueId: this.id, body, parentId };
    return asTeammate(this.#teammate(), COMMENT, { input });
  }

  edit(id: string, body: string): Promise<void> {
    return asTeammate(this.#teammate(), EDIT, { id, body });
  }

  deleteComment(id: string): Promise<void> {
    return asTeammate(this.#teammate(), DELETE_COMMENT, { id });
  }

  #update(input: object): Promise<void> {
    return asTeammate(this.#teammate(), UPDATE, { id: this.id, input });
  }

  #state(type: string): string | undefined {
    const states = this.#agent.team.states.nodes.toSorted((a, b) => a.position - b.position);
    return states.find((state) => state.type === type)?.id;
  }
}
