import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { builtPage, expect, Playground, test, TRUE_CLAIM } from "./support";

const FILES = {
  "games.yaml": "games:\n  step(n):\n    moves: step(n - k) for k in 1..2 if k <= n\n",
  "claims.yaml": "import: games.yaml\nfor: {n: 0..}\nclaim: grundy(step(n)) == n % 3 # été\n",
};

test("the text survives a reload, in each of two tabs", async ({ app, page, context }) => {
  await app.write("claim: 1 == 1");
  const second = new Playground(await context.newPage());
  await second.page.goto(page.url());
  await expect(second.editor).toHaveText("claim: 1 == 1");
  await second.write("claim: 2 == 2");
  await page.reload();
  await expect(app.editor).toHaveText("claim: 1 == 1");
});

test("files that import each other open together, and save as they were", async ({ app }) => {
  await app.open(FILES);
  await expect(app.results.getByRole("heading", { name: "claims" })).toContainText("proved");
  expect(await app.saved("Save")).toEqual({ name: "claims.yaml", text: FILES["claims.yaml"] });
  await app.button("games.yaml").click();
  await expect(app.verdicts).toHaveCount(0);
  expect(await app.saved("Save")).toEqual({ name: "games.yaml", text: FILES["games.yaml"] });
});

test("a file in UTF-16 with Windows line endings opens as the plain one", async ({ app }) => {
  await app.open({ "wide.yaml": Buffer.from(`\ufeff${TRUE_CLAIM.replaceAll("\n", "\r\n")}`, "utf16le") });
  await expect(app.results.getByRole("heading", { name: "wide" })).toContainText("proved");
});

test("typed text is kept when a file of its name is opened, and closing it asks first", async ({ app, page }) => {
  await app.write("claim: 7 == 7");
  await app.open({ "take.yaml": TRUE_CLAIM });
  await expect(app.notice).toContainText("kept as take-2.yaml");
  page.once("dialog", (dialog) => void dialog.dismiss());
  await app.button("Close take-2.yaml").click();
  await app.button("take-2.yaml").click();
  await expect(app.editor).toHaveText("claim: 7 == 7");
});

test("a link carries a file with its imports and no other, and later edits survive", async ({ app, browser }) => {
  await app.write("# The exam");
  await app.open(FILES);
  await expect(app.editor).toContainText("été");
  const reader = new Playground(await browser.newPage());
  await reader.page.goto(await app.link());
  await expect(reader.editor).toContainText("été");
  await expect(reader.verdicts).toHaveText(["proved"]);
  await expect(reader.page.getByRole("list", { name: "Files" }).getByRole("listitem")).toHaveText([/claims/, /games/]);
  await reader.write("claim: 3 == 3");
  await reader.page.reload();
  await expect(reader.editor).toHaveText("claim: 3 == 3");
  await reader.page.close();
});

test("the copy for students opens on Play, and holds no lemma", async ({ app, page }, info) => {
  await app.button("Save for students").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox").fill("taek(9)");
  await app.button("Save the copy").click();
  await expect(dialog.getByRole("alert")).toContainText("taek");
  await dialog.getByRole("textbox").fill("take(3)\nchomp(2, 3)");
  await dialog.getByRole("checkbox", { name: "Misère" }).check();
  const { text } = await app.saved("Save the copy");
  for (const secret of ["losing-heaps", "n % 7 in", "n mod 7", "value-is-3"]) expect(text.includes(secret), secret).toBe(false);

  writeFileSync(info.outputPath("play.html"), text);
  await page.goto(pathToFileURL(info.outputPath("play.html")).href);
  await expect(app.moves).toHaveText([/take 1/, /take 3/]);
  await expect(page.getByRole("checkbox", { name: "Misère" })).toBeChecked();
  await page.getByRole("combobox", { name: "Game" }).selectOption("chomp(2, 3)");
  await expect(app.moves).toHaveCount(5);
  await app.view("Check");
  await expect(app.editor).toContainText("take(n)");
  await expect(app.editor).not.toContainText("claim");
});

test("it works in a sandboxed frame, and says that it cannot keep text there", async ({ blank, page, serve }) => {
  await page.goto(serve(`<iframe sandbox="allow-scripts" src="${serve(builtPage())}" width="1200" height="680"></iframe>`));
  const frame = blank.page.frameLocator("iframe");
  await expect(frame.getByRole("region", { name: "Results" })).toContainText("All as expected");
  await frame.getByRole("textbox", { name: "Lemma file" }).press("Enter");
  await expect(frame.getByRole("banner")).toContainText("cannot keep your text");
  await frame.getByRole("tab", { name: "Explore" }).click();
  await frame.getByRole("textbox", { name: "Expression" }).fill("111 * n for n in 7..7");
  await page.keyboard.press("Enter");
  await expect(frame.getByRole("table")).toContainText("777");
});
