// The development servers, which compile the page themselves and so run apart from the other tests.
import tests, { chromium } from "../playwright.config.js";

export default {
  ...tests,
  testIgnore: [],
  outputDir: "../../../target/browser-results",
  timeout: 3_600_000,
  workers: 1,
  projects: [
    { ...chromium, name: "servers", testMatch: "servers.spec.js" },
    { ...chromium, name: "startup", testMatch: "startup.bench.js" },
  ],
};
