// The README's two ways to run the site on one's own machine.
import { expect, test } from "../support/fixtures.js";
import { useEverything } from "../support/hosting.js";
import { ROOT, XTASK } from "../support/programs.js";
import { startServer } from "./server.js";

const SERVERS = {
  // Its own folder, so that the test leaves `dist` alone.
  "trunk serve --offline": ["trunk", "serve", "--offline", "--dist", "target/served/plain"],
  "cargo xtask serve": [XTASK, "serve"],
};

for (const [name, command] of Object.entries(SERVERS)) {
  test(`${name} has the playground, the check and the manual`, async ({ page, allowed }) => {
    const server = await startServer(command, { cwd: ROOT, env: { ...process.env, CARGO_NET_OFFLINE: "true" } });
    try {
      await server.answers();
      await server.answers("app/worker/highwater-worker.js");
      allowed.origins.push(new URL(server.url).origin);
      await page.goto(server.url);
      await useEverything(page);
      await page.getByRole("link", { name: "Help" }).click();
      await page.getByRole("link", { name: "The manual" }).click();
      await expect(page).toHaveTitle(/Highwater manual/);
    } finally {
      await server.stop();
    }
  });
}
