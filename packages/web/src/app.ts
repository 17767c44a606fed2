import { InboxError, messageOf, toFault } from "@linear-inbox/core";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { ASSETS } from "./assets/index.js";
import { commandsWithConfig } from "./config-flag.js";
import { knownHostsOnly, ownActionsOnly, strictHeaders } from "./guards.js";
import { syncNow } from "./routes/actions.js";
import { health } from "./routes/health.js";
import { showInbox } from "./routes/inbox.js";
import { showSources, showTrace } from "./routes/pages.js";
import { askForToken, signIn, signInByLink, signOut } from "./routes/sign-in.js";
import { actOnWakes, WAKE_ACTIONS } from "./routes/wake-actions.js";
import { showReceipts, showWake, showWork } from "./routes/work.js";
import type { Site } from "./site.js";
import { isAdmitted } from "./token.js";
import { problemPage } from "./views/problem.js";

function failure(error: Error, c: Context, site: Site): Response | Promise<Response> {
  if (error instanceof HTTPException) return error.getResponse();
  if (error instanceof InboxError) {
    const usage = error.code === "usage";
    const title = usage ? "That did not work" : "The inbox cannot be read";
    return c.html(problemPage(site, title, toFault(error, "storage")), usage ? 400 : 503);
  }
  site.inbox.logger.error(`the page failed: ${messageOf(error)}`);
  return c.html(problemPage(site, "Something went wrong", { message: "The log has the reason." }), 500);
}

/** Every route. The order matters: each guard covers what follows it. */
export function createApp(
  site: Site,
  allowedHosts: readonly string[],
  configFile?: string,
): Pick<Hono, "fetch"> {
  const root = new Hono({ strict: false });
  root.use(strictHeaders, knownHostsOnly(allowedHosts), ownActionsOnly, (c, next) => {
    c.header("cache-control", "no-store");
    return next();
  });
  if (configFile) root.use(commandsWithConfig(configFile));
  root.onError((error, c) => failure(error, c, site));
  root.notFound((c) => c.html(problemPage(site, "Not found", { message: "There is no such page." }), 404));

  const app = root.basePath(site.base || "/");
  for (const { path, type, body } of Object.values(ASSETS)) {
    app.get(path, (c) => c.body(body, 200, { "content-type": type, "cache-control": "max-age=31536000" }));
  }
  app.get("/healthz", (c) => health(c, site));
  app.post("/sign-in", (c) => signIn(c, site));
  app.post("/sign-out", (c) => signOut(c, site));
  app.get("/sign-in", (c) => signInByLink(c, site));

  const admittedOnly: MiddlewareHandler = async (c, next) =>
    isAdmitted(c, site) ? next() : askForToken(c, site);
  // A scraper knows no token that the server made.
  if (!site.madeToken) app.use("/metrics", admittedOnly);
  app.get("/metrics", async (c) => (await import("./routes/metrics.js")).metrics(c, site));

  app.use(admittedOnly);
  app.get("/", (c) => showInbox(c, site));
  app.get("/sources", (c) => showSources(c, site));
  app.get("/consumers", (c) => showWork(c, site));
  app.get("/wakes", (c) => showReceipts(c, site));
  app.get("/wakes/:id", (c) => showWake(c, site));
  app.get("/trace", (c) => showTrace(c, site));
  app.post("/sync", (c) => syncNow(c, site));
  for (const [name, action] of Object.entries(WAKE_ACTIONS))
    app.post(`/wakes/${name}`, (c) => actOnWakes(c, site, action));
  return root;
}
