import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig, type PlaywrightWorkerOptions } from "@playwright/test";

function onPath(...names: string[]): string {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((dir) => names.map((name) => join(dir, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error(`The tests need ${names[0]} on PATH.`);
  return found;
}

const chromium = (): Partial<PlaywrightWorkerOptions> => ({
  launchOptions: { executablePath: onPath("chromium", "chromium-browser"), args: ["--disable-gpu", "--disable-quic"] },
});

/** The channel makes Playwright drive a stock Firefox, over WebDriver BiDi. */
const firefox = (): Partial<PlaywrightWorkerOptions> => ({
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: onPath("firefox", "firefox-esr") },
});

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/build.ts",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: { viewport: { width: 1366, height: 768 }, ...(process.env.E2E_BROWSER === "firefox" ? firefox() : chromium()) },
});
