// The SDK selects hundreds of fields that the simulator's schema lacks. This serves it the simulator's own
// entities, with null for those fields. It neither validates nor executes GraphQL, and plans each query once,
// so it answers faster than a real server would.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Kind, parse } from "graphql";

/** What the SDK cannot take as null. */
const REQUIRED = {
  reactions: [],
  pinnedResources: [],
  resourceSections: [],
  sharedAccess: { sharedWithUsers: [] },
};

/** The root field of a query, and a function that gives a value in the shape that the query selects. */
function plan(query) {
  const { definitions } = parse(query);
  const named = (name) =>
    definitions.find((node) => node.kind === Kind.FRAGMENT_DEFINITION && node.name.value === name);

  function fieldsOf({ selections }, type) {
    return selections.flatMap((node) => {
      if (node.kind === Kind.FIELD) return [node];
      const fragment = node.kind === Kind.FRAGMENT_SPREAD ? named(node.name.value) : node;
      const on = fragment.typeCondition.name.value;
      return !type || on === type || on === "Notification" ? fieldsOf(fragment.selectionSet, type) : [];
    });
  }

  function shaper(set) {
    if (!set) return (value) => value;
    // Every value at one place in a query has the same type here.
    let fields;
    return function shape(value) {
      if (value === null) return null;
      if (Array.isArray(value)) return value.map(shape);
      fields ??= fieldsOf(set, value.__typename).map((node) => [node.name.value, shaper(node.selectionSet)]);
      const shaped = {};
      for (const [name, inner] of fields) {
        const field = value[name] ?? REQUIRED[name] ?? null;
        shaped[name] = name.endsWith("At") && field !== null ? new Date(field).toISOString() : inner(field);
      }
      return shaped;
    };
  }

  const [root] = definitions.find(({ kind }) => kind === Kind.OPERATION_DEFINITION).selectionSet.selections;
  return { field: root.name.value, shape: shaper(root.selectionSet) };
}

/** Serves the notifications that the simulator holds now, all of which must be comments on issues. */
export async function startSdkAdapter(simulator) {
  const entities = new Map();
  const newestFirst = simulator.notifications.toReversed().map((row) => {
    const { actor, comment, subject } = row;
    const issue = { ...subject.issue, state: { ...subject.issue.state, id: subject.issue.state.name } };
    const { team, state, assignee, project } = issue;
    for (const entity of [actor, comment, issue, team, state, assignee, project])
      entities.set(entity.id, entity);
    return { ...row, __typename: "IssueNotification", issue, team, issueId: issue.id, commentId: comment.id };
  });

  function page({ first, after = "0" }) {
    const end = Number(after) + first;
    const pageInfo = { hasNextPage: end < newestFirst.length, endCursor: String(end) };
    return { nodes: newestFirst.slice(Number(after), end), pageInfo };
  }

  const plans = new Map();
  let count = 0;
  const server = createServer(async (request, response) => {
    count++;
    const { query, variables } = await json(request);
    if (!plans.has(query)) plans.set(query, plan(query));
    const { field, shape } = plans.get(query);
    const value = field === "notifications" ? page(variables) : entities.get(variables.id);
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ data: { [field]: shape(value) } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}/graphql`,
    takeCount() {
      const taken = count;
      count = 0;
      return taken;
    },
  };
}
