const SENTENCE = "The retry path still drops the second event when both arrive in one page. ";
const ISSUES = 50;

export const commentText = (n) => `Comment ${n}. `.padEnd(400, SENTENCE);

export function addIssues(simulator) {
  const project = simulator.addProject({ name: "Billing" });
  return Array.from({ length: ISSUES }, (_, n) =>
    simulator.addIssue({
      title: `Invoices for plan ${n} are sent twice`,
      description: SENTENCE.repeat(3),
      project,
      assignee: simulator.viewer,
    }),
  );
}

/** Comments of 400 characters, one second apart up to now, spread over 50 issues. Returns their ids. */
export function addBacklog(simulator, count) {
  const issues = addIssues(simulator);
  const first = simulator.now() - count * 1000;
  return Array.from({ length: count }, (_, n) => {
    const options = { issue: issues[n % ISSUES], body: commentText(n), createdAt: first + n * 1000 };
    return simulator.comment(options).comment.id;
  });
}
