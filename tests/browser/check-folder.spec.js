// A repository in the "Check my config" page: a folder that is dropped or chosen, and its answer.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { SEARCH, SECRET, box, cell, dropFolder, expectAccessible, finding, finished, headline, kept, paste, press, verdicts } from "./support/check.js";
import { test as base, expect } from "./support/fixtures.js";
import { PHONE, downloadOf, radio } from "./support/playground.js";
import { highwater } from "./support/programs.js";

const CLUSTER = readFileSync(new URL("../../static/examples/bakery/deploy/kafka.yaml", import.meta.url), "utf8");
const service = (name, topic, acks) =>
  `spring:\n  application:\n    name: ${name}\n  kafka:\n    template:\n      default-topic: ${topic}\n` +
  `    producer:\n      acks: ${acks}\n    ssl:\n      key-password: ${SECRET}\n`;
const folders = (page) => page.getByRole("list", { name: "Folders" }).locator("summary");

const test = base.extend({
  /** Writes files into a folder called `shop`, and gives its path. */
  write: async ({}, use) => {
    const top = mkdtempSync(path.join(tmpdir(), "highwater-"));
    await use((files) => {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(path.dirname(path.join(top, "shop", name)), { recursive: true });
        writeFileSync(path.join(top, "shop", name), text);
      }
      return path.join(top, "shop");
    });
    rmSync(top, { recursive: true });
  },
});

test.beforeEach(async ({ page }) => {
  test.setTimeout(2 * SEARCH.timeout);
  await page.goto("./#/check");
  await expect(box(page)).toBeVisible();
  // Notes each file that is read, and refuses one, as no permission would if the tests run as root.
  await page.evaluate(() => {
    window.read = [];
    window.FileReader = class extends FileReader {
      readAsArrayBuffer(file) {
        window.read.push(file.name);
        if (file.name !== "locked.yml") return super.readAsArrayBuffer(file);
        Object.defineProperty(this, "error", { value: new DOMException("", "NotReadableError") });
        queueMicrotask(() => this.dispatchEvent(new ProgressEvent("error")));
      }
    };
  });
});

test("a dropped folder has the command's answer, and nothing of it is sent or stored", async ({ page, context, write }) => {
  const folder = write({
    ".gitignore": "ignored.*\n",
    "highwater.toml": 'faults = 1\nexclude = ["old"]\nbaseline = "build/known"\n[[exceptions]]\ntopic = "gone"\nguarantee = "no_loss"\nreason = "None."\n',
    "deploy/kafka.yaml": CLUSTER,
    "docker-compose.yml": "services:\n  kafka:\n    image: apache/kafka:4.3.0\n    environment:\n      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1\n",
    "build/known": 'version = 1\nknown = [{ environment = "prod", application = "oven", topic = "temperatures", guarantee = "no_loss", outcome = "broken", causes = ["acks=1"] }]\n',
    "till/application.yml": service("till", "orders", 1),
    "oven/application.yml": service("oven", "temperatures", 1),
    "till/ignored.yml": service("ignored", "orders", 0),
    "old/excluded.yml": service("excluded", "orders", 0),
    "node_modules/a/dependency.yml": service("dependency", "orders", 0),
  });
  const [before, requests] = [await kept(page), []];
  context.on("request", (it) => requests.push(`${it.method()} ${it.url()}`));
  await dropFolder(page, folder);
  await expect(folders(page)).toHaveText("shop/ 4 files, and highwater.toml");
  expect((await page.evaluate(() => window.read)).join()).not.toMatch(/ignored|excluded|dependency/);
  await expect(radio(page, "1")).toBeChecked();
  await press(page, "Check");
  await expect(page.getByText(/^Flow \d of \d\./)).toBeVisible(SEARCH);
  const { flows } = JSON.parse(highwater(["check", folder, "--json", "--require", "none", "--no-fix"]));
  await finished(page);

  await expect(page.getByRole("list", { name: "What was read" })).toContainText("2 environments");
  const prod = verdicts(page).locator('[data-environment="prod"]');
  await expect(prod.locator('[data-heading="Loss"]')).toHaveText(["broken", "accepted"]);
  for (const { environment, application, topic, guarantees } of flows) {
    const row = verdicts(page).locator(`[data-environment="${environment}"] tr`).filter({ hasText: application ?? "Default" }).filter({ hasText: topic });
    const outcomes = await row.locator("[data-outcome]").evaluateAll((all) => all.map((it) => it.dataset.outcome));
    const names = ["no_loss", "no_skips", "no_duplicates", "in_order", "survives_zone_outage", "survives_rolling_restart"];
    expect(outcomes, `${application} in ${environment}`).toEqual(names.map((it) => guarantees[it].outcome));
  }
  await expect(finding(page, "no_loss")).toContainText("till/application.yml:8");
  await expect(page.getByRole("region", { name: "Stale exceptions" })).toContainText("highwater.toml:4");
  await expectAccessible(page);

  const report = await downloadOf(page, () => press(page, "Save report"));
  for (const part of ["would fail", "Verdicts in prod", "Loss: broken, accepted", "This is in the baseline.", "highwater.toml:4"]) expect(report).toContain(part);
  expect(report + (await page.content())).not.toContain(SECRET);
  expect(await kept(page)).toBe(before);
  // The site's own files may still be loading, and no address has room for anything else.
  expect(requests.filter((it) => !/^GET (blob:.*|[^?]*\/(|index\.html|embed\.(html|js)|sw\.js|icon\.svg|manifest\.webmanifest|app[^/]*\/[\w./-]+))$/.test(it))).toEqual([]);
});

test("a file that Git tracks is read though .gitignore matches it", async ({ page, write }) => {
  const folder = write({ ".gitignore": "*.yml\n", "till/application.yml": service("till", "orders", 0), "till/local.yml": service("local", "orders", 0) });
  for (const line of ["init --quiet", "add --force till/application.yml"]) execFileSync("git", line.split(" "), { cwd: folder });
  await dropFolder(page, folder);
  await expect(folders(page)).toHaveText("shop/ 1 file");
  expect(await page.evaluate(() => window.read)).toContain("application.yml");
});

test("a chosen folder replaces nothing, and an unreadable file is listed", async ({ page, write }) => {
  const choose = (files) => page.getByLabel("Choose a folder").setInputFiles(write(files));
  await paste(page, "acks=all");
  await choose({ "highwater.toml": "\nrequire = ['no_los']\n", "application.yml": service("till", "orders", "all") });
  await expect(page.getByRole("alert")).toContainText(/shop was not added\. highwater\.toml:2: .*no_loss/);
  await choose({ "highwater.toml": "faults = 0\npaths = ['application.yml', 'tests/live']\n", "tests/live/locked.yml": "", "other.yml": "" });
  await expect(folders(page)).toHaveText("shop/ 1 file, and highwater.toml. 1 could not be read");
  await choose({ "tests/live/kafka.yaml": CLUSTER });
  await press(page, "Replace it");
  await expect(folders(page)).toContainText("2 files");
  await expect(box(page)).toHaveValue("acks=all");

  await press(page, "Check");
  await finished(page);
  await expect(headline(page)).toContainText("1 file could not be read");
  await expect(headline(page).locator(".good")).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Files that could not be read" })).toContainText('exclude = ["tests/live/locked.yml"]');
  await expect(page.getByRole("region", { name: "Given beside the folder, and left out" })).toContainText("pasted text");
});

test("an application's topics can be typed in, and kept in highwater.toml", async ({ page, write }) => {
  const consumer = "spring.kafka.consumer.group-id=audit\nspring.kafka.consumer.auto-offset-reset=earliest\n";
  // One topic is sound and one is not, so it matters which is read.
  const cluster = CLUSTER.replace(/3\n$/, "1\n");
  await dropFolder(page, write({ "highwater.toml": "faults = 0\n", "kafka.yaml": cluster, "audit/application.properties": consumer, "mail/application.properties": consumer.replace("audit", "mail") }));
  await press(page, "Check");
  await finished(page);
  await expect(cell(page, "Skips", "audit")).toHaveText("not judged");
  await expect(finding(page, "no_skips")).toContainText('"audit/reads" =');
  for (const name of ["audit", "mail"]) await finding(page, "no_skips").getByLabel(`Which topics does ${name} read?`).fill("orders");
  await page.keyboard.press("Enter");
  await expect(cell(page, "Skips", /(audit|mail).*orders/)).toHaveText(["none found", "none found"], SEARCH);
  await page.getByRole("button", { name: /\d+ assumptions?/ }).click();
  await expect(page.getByRole("region", { name: "Assumptions" })).toContainText('"audit/reads" = "orders"');
});

test("the example repository gives a failure's size at a rate without searching again, on a phone", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await press(page, "A repository");
  await finished(page);
  const [loss, rate] = [finding(page, "no_loss"), page.getByLabel("Records a second")];
  await expect(loss).toContainText("at your 200 records a second");
  await expect(page.getByText("Another reading follows in a second.")).toBeVisible();
  await rate.fill("fast");
  await rate.press("Enter");
  await expect(loss).toContainText("as a whole number");
  await rate.fill("1,000");
  await rate.press("Enter");
  await expect(loss).toContainText("at your 1,000 records a second", SEARCH);
  // A new search would have taken the card away, and the focus with it.
  await expect(rate).toBeFocused();
  await finished(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
});
