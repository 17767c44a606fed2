import type { Comment } from "./entities.js";

type Relation = "issue" | "projectUpdate" | "parent";
export type RelationFilter = Partial<Record<Relation, { null?: boolean | null } | null>>;

/** Whether a comment has or lacks each relation, as a `CommentFilter` asks. */
export function fitsRelations(
  { subject, parent }: Comment,
  filter: RelationFilter | null | undefined,
): boolean {
  const fits = (relation: Relation, isNull: boolean): boolean =>
    (filter?.[relation]?.null ?? isNull) === isNull;
  return (
    fits("issue", subject.kind !== "issue") &&
    fits("projectUpdate", subject.kind !== "projectUpdate") &&
    fits("parent", parent === null)
  );
}
