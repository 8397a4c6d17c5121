// Adds to `test` someone else's site, on an origin of its own, to embed figures in.
import { tmpdir } from "node:os";
import path from "node:path";
import { SCENARIO } from "./scenarios.js";
import { test as base } from "./fixtures.js";
import { serve } from "./server.js";

export const test = base.extend({
  host: async ({ allowed, page, site }, use) => {
    const host = await serve(path.join(tmpdir(), "highwater-no-such-directory"));
    allowed.origins.push(host.origin);
    host.pages["cut-off.toml"] = SCENARIO;
    host.script = `<script type="module" src="${site.url}embed.js"></script>`;
    /** Opens a page with this body, and gives the figures in it. */
    host.show = async (body, head = host.script) => {
      host.pages["index.html"] = `<!doctype html><html lang="en"><title>Host</title>${head}<body>${body}`;
      await page.goto(host.url);
      return page.locator("highwater-playground");
    };
    await use(host);
    host.close();
  },
});

/** The markup of a figure that shows the host's scenario. */
export function figure(attributes = "", children = "") {
  return `<highwater-playground src="cut-off.toml" ${attributes}>${children}</highwater-playground>`;
}
