// A check on several cores.
import { SEARCH, check, finished, headline, openCheck, paste, press } from "./support/check.js";
import { test, expect } from "./support/fixtures.js";
import { downloadOf, radio } from "./support/playground.js";

const LOSSY = "acks=1\n";

/** Sets the number of cores, and counts the workers that have handed in trials. */
async function pretendCores(page, cores) {
  await page.evaluate((cores) => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value: cores, configurable: true });
    window.sharers = new Set();
    window.Worker = class extends Worker {
      constructor(...what) {
        super(...what);
        this.addEventListener("message", ({ data }) => JSON.parse(data).Trials?.includes("signature") && window.sharers.add(this));
      }
    };
  }, cores);
}

const sharers = (page) => page.evaluate(() => window.sharers.size);
const savedReport = (page) => downloadOf(page, () => press(page, "Save report"));

async function openAfresh(page, cores) {
  await page.reload();
  await pretendCores(page, cores);
  await radio(page, "2").check();
}

async function reportOnOneCore(page) {
  await openAfresh(page, 1);
  await check(page, LOSSY);
  expect(await sharers(page)).toBe(0);
  return savedReport(page);
}

test.beforeEach(async ({ page }) => {
  test.setTimeout(3 * SEARCH.timeout);
  await openCheck(page);
});

test("each core runs a share of the trials, and the report is the same as on one", async ({ page }) => {
  await openAfresh(page, 3);
  await check(page, LOSSY);
  expect(await sharers(page)).toBe(3);
  await expect.poll(() => page.workers().length).toBe(1);
  const report = await savedReport(page);
  expect(report).toContain("Loss: broken");
  expect(report).toBe(await reportOnOneCore(page));
});

test("the check ends even if an extra worker fails", async ({ page }) => {
  await pretendCores(page, 2);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (job) {
      if (job.Check?.[1].index !== 1) return post.call(this, job);
      window.hasFailed = true;
      setTimeout(() => this.dispatchEvent(new Event("error")));
    };
  });
  await paste(page, LOSSY);
  await press(page, "Check");
  await finished(page);
  expect(await page.evaluate(() => window.hasFailed)).toBe(true);
  await expect(headline(page)).toContainText(/can lose/);
});

test("no more than eight workers start, and Cancel ends them all", async ({ page }) => {
  await pretendCores(page, 64);
  await radio(page, "3").check();
  await paste(page, "acks=all\nmin.insync.replicas=2");
  await press(page, "Check");
  await expect.poll(() => page.workers().length, SEARCH).toBe(8);
  await press(page, "Cancel");
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(headline(page)).toContainText(/cancelled/);
});
