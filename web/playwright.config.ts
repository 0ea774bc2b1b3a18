import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Without one, Playwright looks for a browser that it installed itself. */
function chromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
}

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions: { executablePath: chromium(), args: ["--disable-quic"] } },
  projects: [
    { name: "page", testIgnore: "parity.spec.ts" },
    { name: "parity", testMatch: "parity.spec.ts", timeout: 900_000, fullyParallel: true },
  ],
});
