/** The built page, driven by the names that a user sees. */

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";

export const ADDRESS = new URL("../dist/mexcheck.html", import.meta.url).href;
export const builtPage = (): string => readFileSync(fileURLToPath(ADDRESS), "utf8");

export const TRUE_CLAIM = "for: {n: 0..}\nclaim: grundy(nim(n)) == n";
export const ENDLESS_CHECK = `lemmas:
  - name: quick
    claim: 1 + 1 == 2
  - name: slow
    claim: sum(k*k % 7 for k in 0..10**11) > 0`;

export class Playground {
  readonly editor: Locator;
  readonly results: Locator;
  readonly findings: Locator;
  readonly match: Locator;
  readonly problems: Locator;
  readonly notice: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "Lemma file" });
    this.results = page.getByRole("region", { name: "Results" });
    this.findings = page.getByRole("region", { name: "Findings" });
    this.match = page.getByRole("region", { name: "Match" });
    this.problems = page.getByRole("list", { name: "Problems" });
    this.notice = page.getByRole("banner").getByRole("alert");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  get verdicts(): Locator {
    return this.results.locator(".verdict");
  }

  get moves(): Locator {
    return this.page.getByRole("group", { name: "Your moves" }).getByRole("button");
  }

  get played(): Locator {
    return this.page.getByRole("list", { name: "Moves so far" }).getByRole("listitem");
  }

  async view(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  async write(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async check(text: string): Promise<void> {
    await this.write(text);
    await this.button("Check").click();
  }

  async idle(): Promise<void> {
    await expect(this.button("Stop")).toBeDisabled();
  }

  async open(files: Record<string, string | Buffer>): Promise<void> {
    const picked = Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) }));
    await this.page.getByLabel("Open").setInputFiles(picked);
  }

  async explore(tool: string, subject: string): Promise<void> {
    await this.view("Explore");
    await this.page.getByRole("radio", { name: tool }).check();
    await this.page.getByRole("textbox", { name: /^(Expression|Position)$/ }).fill(subject);
    await this.button("Show").click();
    await this.idle();
  }

  async play(position: string): Promise<void> {
    await this.view("Play");
    await this.page.getByRole("textbox", { name: "Position" }).fill(position);
    await this.button("New game").click();
    await this.idle();
  }

  async link(): Promise<string> {
    await this.button("Share a link").click();
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.button("Close").click();
    return link;
  }

  /** The file that a button saves. */
  async saved(button: string): Promise<{ name: string; text: string }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
  }
}

interface Fixtures {
  /** Not yet opened. Any test fails if the page throws, or asks any host for anything but the test's own pages. */
  blank: Playground;
  /** Opened from the disk, with the first verdict on its example. */
  app: Playground;
  /** Serves a page on this machine, as a course site would, and gives its address. */
  serve: (html: string, headers?: Record<string, string>) => string;
}

export const test = base.extend<Fixtures>({
  blank: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.context().on("request", (request) => {
      const isOwnPage = request.isNavigationRequest() && /^(file:|http:\/\/127\.0\.0\.1:)/.test(request.url());
      if (!isOwnPage && !/^(blob|data):/.test(request.url())) faults.push(request.url());
    });
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
  app: async ({ blank }, use) => {
    await blank.page.goto(ADDRESS);
    await expect(blank.verdicts.first()).toBeVisible();
    await use(blank);
  },
  serve: async ({ page }, use) => {
    const pages: { html: string; headers?: Record<string, string> }[] = [];
    const server = createServer((request, response) => {
      const found = pages[Number(request.url?.slice(1))];
      response.writeHead(found ? 200 : 404, { "Content-Type": "text/html", ...found?.headers }).end(found?.html);
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    const { port } = server.address() as AddressInfo;
    await use((html, headers) => `http://127.0.0.1:${port}/${pages.push({ html, headers }) - 1}`);
    await page.close();
    server.closeAllConnections();
    server.close();
  },
});

export { expect };
