import {
  type Document,
  type Initiative,
  type Issue,
  type Project,
  RARE_KINDS,
  type Subject,
  type Update,
} from "./entities.js";
import { findIssue, WORKSPACE_URL, type Workspace } from "./workspace.js";

/** Where something happens, other than on an issue. The same name or title is the same entity. */
export type Place =
  | { project: Project }
  | { projectUpdate: Project }
  | { projectMilestone: Project }
  | { initiative: string }
  | { initiativeUpdate: string }
  | { document: string }
  | { teamUpdate: true };

/** The field of `CommentCreateInput` that names a subject, and its value. Milestones and pull requests have none. */
export function addressOf(subject: Subject): [field: string, id: string] | undefined {
  switch (subject.kind) {
    case "issue":
      return ["issueId", subject.issue.id];
    case "project":
      return ["projectId", subject.project.id];
    case "initiative":
      return ["initiativeId", subject.initiative.id];
    case "projectUpdate":
    case "initiativeUpdate":
      return [`${subject.kind}Id`, subject.update.id];
    case "document":
      return ["documentContentId", subject.document.documentContentId];
    case "teamUpdate":
      return ["postId", subject.postId];
    default:
      return undefined;
  }
}

/** Makes the subjects of events, inventing what the caller left out. */
export class Subjects {
  readonly #workspace: Workspace;
  readonly #documents = new Map<string, Document>();
  readonly #byAddress = new Map<string, Subject>();
  #defaultIssue: Issue | undefined;
  #defaultProject: Project | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  ofIssue(given?: Issue): Subject & { kind: "issue" } {
    const issue = given ?? this.#issue();
    return { kind: "issue", issue, url: issue.url };
  }

  ofPlace(on: Place): Subject {
    const subject = this.#make(on);
    const address = addressOf(subject);
    if (address) this.#byAddress.set(address.join(), subject);
    return subject;
  }

  /** Any issue, or another subject on which something has happened. */
  at(field: string, id: string): Subject | undefined {
    const issue = field === "issueId" && findIssue(this.#workspace, id);
    return issue ? this.ofIssue(issue) : this.#byAddress.get([field, id].join());
  }

  /** The id of the text that a comment is on: a document's, or with `inline` a description's. */
  contentOf(subject: Subject, inline = false): string | null {
    if (subject.kind === "document") return subject.document.documentContentId;
    if (!inline) return null;
    const id = `description-${addressOf(subject)?.[1]}`;
    this.#byAddress.set(["documentContentId", id].join(), subject);
    return id;
  }

  #make(on: Place): Subject {
    const { newId } = this.#workspace;
    if ("project" in on) return { kind: "project", project: on.project, url: on.project.url };
    if ("projectUpdate" in on) {
      const update = this.#update(on.projectUpdate);
      return {
        kind: "projectUpdate",
        project: on.projectUpdate,
        update,
        url: update.url,
      };
    }
    if ("projectMilestone" in on) {
      const project = on.projectMilestone;
      return {
        kind: "projectMilestone",
        project,
        milestoneId: newId(),
        url: project.url,
      };
    }
    if ("initiative" in on) {
      const initiative = this.#initiative(on.initiative);
      return { kind: "initiative", initiative, url: initiative.url };
    }
    if ("initiativeUpdate" in on) {
      const initiative = this.#initiative(on.initiativeUpdate);
      const update = this.#update(initiative);
      return { kind: "initiativeUpdate", initiative, update, url: update.url };
    }
    if ("document" in on) {
      const document = this.#document(on.document);
      return { kind: "document", document, url: document.url };
    }
    const postId = newId();
    return {
      kind: "teamUpdate",
      postId,
      url: `${WORKSPACE_URL}/post/${postId}`,
    };
  }

  /** A default subject for a notification type. An unknown prefix gets a kind that few clients select. */
  ofType(type: string): Subject {
    const is = (kind: Subject["kind"]): boolean => type.startsWith(kind);
    if (is("issue")) return this.ofIssue();
    if (is("projectUpdate")) return this.ofPlace({ projectUpdate: this.#project() });
    if (is("projectMilestone")) return this.ofPlace({ projectMilestone: this.#project() });
    if (is("project")) return this.ofPlace({ project: this.#project() });
    if (is("initiativeUpdate")) return this.ofPlace({ initiativeUpdate: "An initiative" });
    if (is("initiative")) return this.ofPlace({ initiative: "An initiative" });
    if (is("document")) return this.ofPlace({ document: "A document" });
    if (is("teamUpdate")) return this.ofPlace({ teamUpdate: true });
    const kind = RARE_KINDS.find(is);
    if (kind) return { kind, url: `${WORKSPACE_URL}/customer/a-customer` };
    const pullRequestId = this.#workspace.newId();
    return {
      kind: "pullRequest",
      pullRequestId,
      url: `${WORKSPACE_URL}/review/${pullRequestId}`,
    };
  }

  #issue(): Issue {
    this.#defaultIssue ??= this.#workspace.directory.addIssue();
    return this.#defaultIssue;
  }

  #project(): Project {
    this.#defaultProject ??= this.#workspace.directory.addProject({
      name: "A project",
    });
    return this.#defaultProject;
  }

  #update(owner: Project | Initiative): Update {
    const id = this.#workspace.newId();
    return {
      id,
      url: `${owner.url}/updates/${id}`,
      body: `An update on ${owner.name}`,
    };
  }

  #initiative(name: string): Initiative {
    const known = this.#workspace.initiatives.get(name);
    if (known) return known;
    const id = this.#workspace.newId();
    const initiative = {
      id,
      name,
      url: `${WORKSPACE_URL}/initiative/${id}`,
      description: null,
    };
    this.#workspace.initiatives.set(name, initiative);
    return initiative;
  }

  #document(title: string): Document {
    const known = this.#documents.get(title);
    if (known) return known;
    const { newId, now, documents } = this.#workspace;
    const id = newId();
    const createdAt = now();
    const document = {
      id,
      title,
      url: `${WORKSPACE_URL}/document/${id}`,
      documentContentId: newId(),
      createdAt,
      updatedAt: createdAt,
      archivedAt: null,
    };
    this.#documents.set(title, document);
    documents.add(document);
    return document;
  }
}
