// The measurements behind docs/performance.md. They print figures, and are not part of the tests.
import tests, { chromium } from "./playwright.config.js";

export default {
  ...tests,
  testMatch: "*.bench.js",
  timeout: 900_000,
  workers: 1,
  projects: [chromium],
};
