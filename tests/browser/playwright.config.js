import { defineConfig } from "@playwright/test";
import { CHROMIUM, FIREFOX } from "./support/programs.js";

export const chromium = {
  name: "chromium",
  use: { launchOptions: { executablePath: CHROMIUM } },
};

// Playwright stays at 1.64: later ones send `emulation.setMediaFeaturesOverride`, which ESR 153 lacks.
export const firefox = {
  name: "firefox",
  testMatch: "main-flow.spec.js",
  use: {
    browserName: "firefox",
    // The channel drives a stock Firefox, over WebDriver BiDi. Playwright's own build needs none.
    channel: FIREFOX && "moz-firefox",
    launchOptions: {
      executablePath: FIREFOX,
      // Playwright turns off all background requests but those for remote settings.
      // A released Firefox heeds this preference only with the variable.
      firefoxUserPrefs: { "services.settings.server": "data:,#remote-settings-dummy/v1" },
      env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    },
  },
};

export default defineConfig({
  testMatch: "*.spec.js",
  testIgnore: "serve/*",
  outputDir: "../../target/browser-results",
  // A page keeps at most a core busy, and CI has two.
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    // Storing the whole site takes a second, so only the tests of working offline allow it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
  },
  projects: [chromium, firefox],
});
