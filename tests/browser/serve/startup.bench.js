// Times `cargo xtask serve` in a fresh clone with empty caches, at the release and at HEAD.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { ROOT } from "../support/programs.js";
import { startServer } from "./server.js";

/** Both commits have this link in their header. */
const LABEL = "Lessons";
const PATIENCE = { timeout: 900_000 };

const git = (cwd, ...words) => execFileSync("git", words, { cwd, encoding: "utf8" }).trim();

async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** No crates, tools or conda packages. Cargo's settings are kept, since they may name a mirror. */
function emptyCaches(scratch) {
  const settings = path.join(process.env.CARGO_HOME ?? path.join(homedir(), ".cargo"), "config.toml");
  if (existsSync(settings)) cpSync(settings, path.join(scratch, "cargo/config.toml"));
  return {
    ...process.env,
    PATH: process.env.HIGHWATER_PATH,
    CARGO_HOME: path.join(scratch, "cargo"),
    CARGO_TARGET_DIR: path.join(scratch, "clone/target"),
    CONDA_PKGS_DIRS: path.join(scratch, "conda"),
    HIGHWATER_TOOLS: path.join(scratch, "tools"),
    XDG_CACHE_HOME: path.join(scratch, "cache"),
  };
}

async function measure(page, commit, worker) {
  const scratch = mkdtempSync(path.join(tmpdir(), "highwater-startup-"));
  const clone = path.join(scratch, "clone");
  git(ROOT, "clone", "--quiet", "--no-checkout", ".", clone);
  git(clone, "checkout", "--quiet", git(ROOT, "rev-parse", commit));
  const server = await startServer(["cargo", "xtask", "serve"], { cwd: clone, env: emptyCaches(scratch) });
  const shows = (name) => expect(page.getByRole("link", { name, exact: true })).toBeVisible(PATIENCE);
  try {
    const toPage = await seconds(async () => {
      await server.answers();
      await page.goto(server.url);
      await shows(LABEL);
    });
    const toWorker = toPage + (await seconds(() => server.answers(worker)));
    const views = git(clone, "grep", "--files-with-matches", `"${LABEL}"`, "web/src").split("\n");
    const toChange = await seconds(async () => {
      for (const view of views.map((it) => path.join(clone, it))) {
        writeFileSync(view, readFileSync(view, "utf8").replaceAll(`"${LABEL}"`, '"A changed view"'));
      }
      await shows("A changed view");
    });
    const [a, b, c] = [toPage, toWorker, toChange].map((it) => it.toFixed(0));
    console.log(`${commit.slice(0, 7)}: the page after ${a} s, the check after ${b} s, a changed view in ${c} s`);
    return toPage;
  } finally {
    await server.stop();
    rmSync(scratch, { recursive: true });
  }
}

test("start-up against the release", async ({ page }) => {
  const now = await measure(page, "HEAD", "app/worker/highwater-worker.js");
  const released = await measure(page, process.env.HIGHWATER_RELEASE, "app/highwater-worker.js");
  console.log(`Start-up takes ${(now / released).toFixed(2)} of the release's time`);
});
