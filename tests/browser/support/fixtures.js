// The `test` that every spec uses. It serves the built site under a sub-path, so `page.goto("./")`
// opens it, and fails a test whose pages log an error or send a request to another origin.
import { test as base, expect } from "@playwright/test";
import { SITE } from "./programs.js";
import { serve } from "./server.js";

export { expect };

/** Starts to note what `context` does that is not `allowed`, and gives the check to end with. */
function watch(context, allowed) {
  const problems = [];
  const noteError = (text) => {
    if (!allowed.errors.some((pattern) => pattern.test(text))) problems.push(text);
  };
  context.on("console", (message) => message.type() === "error" && noteError(message.text()));
  context.on("weberror", (event) => noteError(event.error().stack || String(event.error())));
  context.on("request", (request) => {
    const { protocol, origin, href } = new URL(request.url());
    const isForeign = protocol.startsWith("http") && !allowed.origins.includes(origin);
    if (isForeign) problems.push(`request to ${href}`);
  });
  return () => expect(problems, "console errors and requests to other origins").toEqual([]);
}

export const test = base.extend({
  site: async ({}, use) => {
    const headers = { "Access-Control-Allow-Origin": "*" };
    const site = await serve(SITE, { prefix: "/some/sub-path/", headers });
    await use(site);
    site.close();
  },

  baseURL: ({ site }, use) => use(site.url),

  /** A test adds to `origins` the servers that it starts, and to `errors` patterns that it expects. */
  allowed: [
    async ({ context, site }, use) => {
      const allowed = { origins: [site.origin], errors: [] };
      const expectNoProblems = watch(context, allowed);
      await use(allowed);
      expectNoProblems();
    },
    { auto: true },
  ],

  /** Someone else's page, which shares no storage with `page`. */
  colleague: async ({ allowed, browser }, use) => {
    const context = await browser.newContext();
    const expectNoProblems = watch(context, allowed);
    await use(await context.newPage());
    await context.close();
    expectNoProblems();
  },
});
