import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** Finds a browser under either name. If it is missing, only its own tests fail, and they name it. */
const onPath = (name: string, otherName: string): string =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((dir) => [join(dir, name), join(dir, otherName)])
    .find((path) => existsSync(path)) ?? name;

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/build.ts",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: { viewport: { width: 1366, height: 768 } },
  projects: [
    {
      name: "chromium",
      use: {
        launchOptions: {
          executablePath: onPath("chromium", "chromium-browser"),
          args: ["--disable-gpu", "--disable-quic"],
        },
      },
    },
    {
      name: "firefox",
      // This channel drives a stock Firefox, where the default needs Playwright's own build.
      // Playwright 1.65 and later send it a command that Firefox ESR 153 does not know.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: onPath("firefox", "firefox-esr") },
      },
    },
  ],
});
