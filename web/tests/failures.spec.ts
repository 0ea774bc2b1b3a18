import type { Locator } from "@playwright/test";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { ADDRESS, builtPage, expect, test, TRUE_CLAIM } from "./support";

const MINE = "claim: 5 == 5";
const MARKUP = "</script></title></svg><img src=x class=planted onerror=alert(1)>";

function linkTo(contents: string): string {
  return `${ADDRESS}#files=${gzipSync(contents).toString("base64url")}`;
}

/** A wasm module with the checker's exports, whose `answer` runs these instructions. */
function moduleThat(instructions: number[]): Buffer {
  const sized = (bytes: number[]): number[] => [bytes.length, ...bytes];
  const name = (text: string): number[] => sized([...Buffer.from(text)]);
  const body = (code: number[]): number[] => sized([0, ...code, 0x0b]);
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = [1, ...sized([2, 0x60, 1, 0x7f, 1, 0x7f, 0x60, 2, 0x7f, 0x7f, 0])];
  const functions = [3, ...sized([2, 0, 1])];
  const memory = [5, ...sized([1, 0, 1])];
  const exports = [7, ...sized([3, ...name("memory"), 2, 0, ...name("allocate"), 0, 0, ...name("answer"), 0, 1])];
  const code = [10, ...sized([2, ...body([0x41, 0]), ...body(instructions)])];
  return Buffer.from([...header, ...types, ...functions, ...memory, ...exports, ...code]);
}

const BREAKDOWNS: [string, number[], string][] = [
  ["a trap", [0x00], "crashed"],
  ["a full stack", [0x20, 0, 0x20, 1, 0x10, 1], "stack is full"],
  ["an end with no reply", [], "ended without a reply"],
];

for (const [breakdown, instructions, message] of BREAKDOWNS) {
  test(`${breakdown} gets a message and no verdict`, async ({ blank, page }, info) => {
    const wasm = gzipSync(moduleThat(instructions)).toString("base64");
    writeFileSync(info.outputPath("page.html"), builtPage().replace(/(<script id="wasm"[^>]*>)[^<]*/, `$1${wasm}`));
    await page.goto(pathToFileURL(info.outputPath("page.html")).href);
    await blank.check(MINE);
    await expect(blank.results).toContainText(message);
    await expect(blank.verdicts).toHaveCount(0);
    await blank.idle();
    await expect(blank.editor).toHaveText(MINE);
  });
}

test("recursion too deep for a browser proves nothing false, and the next check works", async ({ app }) => {
  await app.check("define:\n  depth(n): 0 if n == 0 else 1 + depth(n - 1)\nclaim: depth(100000) != 100000");
  await app.idle();
  await expect(app.results).toContainText(/stack|recursion|deep|refuted/i);
  await expect(app.verdicts.filter({ hasText: /proved|tested/ })).toHaveCount(0);
  await app.check(TRUE_CLAIM);
  await expect(app.verdicts).toHaveText(["proved"]);
});

const POLICIES = {
  wasm: "script-src 'unsafe-inline' blob:",
  workers: "script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src 'none'",
};

for (const [blocked, policy] of Object.entries(POLICIES)) {
  test(`a site that blocks ${blocked} gets a message, and keeps the text`, async ({ blank, page, serve }) => {
    await page.goto(serve(builtPage(), { "Content-Security-Policy": policy }));
    await blank.check(MINE);
    await expect(blank.results).toContainText("blocks WebAssembly or workers");
    await expect(blank.verdicts).toHaveCount(0);
    await page.reload();
    await expect(blank.editor).toHaveText(MINE);
  });
}

test("a site that blocks scripts gets a message, and one with the documented policy works", async ({ blank, page, serve }) => {
  await page.goto(serve(builtPage(), { "Content-Security-Policy": "script-src 'self'" }));
  await expect(blank.notice).toContainText("scripts are blocked");
  const policy = "script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; worker-src blob:";
  await page.goto(serve(builtPage(), { "Content-Security-Policy": policy }));
  await expect(blank.results).toContainText("All as expected");
});

test("a broken link gets a message, keeps the text, and shows no verdict", async ({ app, page }) => {
  await app.write(MINE);
  const links = [
    (await app.link()).slice(0, -6),
    `${ADDRESS}#files=%%%`,
    linkTo("null"),
    linkTo('{"files": {"a.yaml": 3}, "main": "a.yaml"}'),
    linkTo('{"files": {}, "main": "constructor"}'),
    linkTo(JSON.stringify({ files: { "a.yaml": " ".repeat(20_000_000) }, main: "a.yaml" })),
  ];
  for (const [index, link] of links.entries()) {
    // A link is either pasted over the open page, or loads it anew.
    if (index % 2 === 1) await page.goto("about:blank");
    await page.goto(link);
    await expect(app.notice).toContainText("link is broken");
    await expect(app.editor).toHaveText(MINE);
    await expect(app.verdicts).toHaveCount(0);
    await app.button("Dismiss").click();
  }
});

test("a huge file gets a message, keeps the text, and shows no verdict", async ({ app }) => {
  await app.write(MINE);
  await app.open({ "huge.yaml": Buffer.alloc(5_000_000, "# filler\n") });
  await expect(app.notice).toContainText("huge.yaml was not opened: it is too large");
  await expect(app.editor).toHaveText(MINE);
  await expect(app.verdicts).toHaveCount(0);
});

test("markup in a file, a link or a copy for students stays text", async ({ blank, page }, info) => {
  const position = `maze("${MARKUP}")`;
  const text = `games:
  maze:
    graph:
      "${MARKUP}": [out]
lemmas:
  - name: a${MARKUP}
    says: ${MARKUP}
    claim: outcome(${position}) == P`;
  const staysText = async (where: Locator): Promise<void> => {
    await expect(where).toContainText(MARKUP);
    await expect(page.locator(".planted")).toHaveCount(0);
  };
  await page.goto(linkTo(JSON.stringify({ files: { [`${MARKUP}.yaml`]: "" }, main: `${MARKUP}.yaml` })));
  await staysText(page.getByRole("list", { name: "Files" }));
  await blank.check(`"${MARKUP}": 1`);
  await staysText(blank.problems);
  await staysText(blank.results);
  await blank.open({ "maze.yaml": text });
  await expect(blank.verdicts).toHaveText(["refuted"]);
  await staysText(blank.results);
  for (const [tool, subject] of Object.entries({ Table: `"${MARKUP}" for n in 0..1`, Key: position, Graph: position })) {
    await blank.explore(tool, subject);
    await staysText(blank.findings);
  }
  await blank.play(position);
  await staysText(blank.match);

  await blank.button("Save for students").click();
  writeFileSync(info.outputPath("play.html"), (await blank.saved("Save the copy")).text);
  await page.goto(pathToFileURL(info.outputPath("play.html")).href);
  await expect(blank.moves).toHaveCount(1);
  await staysText(blank.match);
});
