import { startChild } from "./children.js";

/** `account` is what a source needs, and `call` reaches the methods of processes/linear.js. */
export async function startLinear(scope, options = {}) {
  const call = startChild(scope, "linear.js");
  return { account: await call("start", options), call };
}

/** The body that a logged request was sent with. */
export const bodyOf = ({ query, variables, operationName }) =>
  JSON.stringify({ query, variables, operationName });
