import { expect, test } from "./support";

test("each tool opens on an answer about the game in the editor", async ({ app, page }) => {
  await app.view("Explore");
  for (const tool of ["Table", "Key", "Graph", "Period", "Guess"]) {
    await page.getByRole("radio", { name: tool }).check();
    await expect(page.getByRole("textbox", { name: /^(Expression|Position)$/ })).toHaveValue(/take\(/);
    await expect(app.findings.locator("svg, .answer").first()).toBeVisible();
  }
});

test("a table is shown, plotted and saved", async ({ app }) => {
  await app.explore("Table", "grundy(take(n)) for n in 0..6");
  await expect(app.findings.locator("tr td:last-child")).toHaveText(["0", "1", "0", "1", "2", "3", "2"]);
  await expect(app.findings.locator("svg")).toHaveCount(1);
  expect((await app.saved("Save CSV")).text).toMatch(/^5,3\r?$/m);
  expect((await app.saved("Save LaTeX")).text).toContain("tabular");
  expect((await app.saved("Save SVG")).text).toContain('xmlns="http://www.w3.org/2000/svg"');
});

test("the key gives the winning move, in normal and misère play", async ({ app, page }) => {
  await app.explore("Key", "nim(1, 5)");
  await expect(app.findings.locator(".key")).toContainText("nim(1, 1)");
  await page.getByRole("checkbox", { name: "Misère" }).check();
  await expect(app.findings.locator(".key")).toContainText("nim(1, 0)");
});

test("a graph is drawn, and can be left blank", async ({ app, page }) => {
  await app.explore("Graph", "chomp(2, 2)");
  expect((await app.saved("Save LaTeX")).text).toContain("tikzpicture");
  await expect(app.findings.locator("svg .win").first()).toBeAttached();
  await page.getByRole("checkbox", { name: "Leave blank" }).check();
  await expect(app.findings.locator("svg")).toBeVisible();
  await expect(app.findings.locator("svg .win")).toHaveCount(0);
});

test("Kayles has period 12", async ({ app }) => {
  await app.explore("Period", "grundy(kayles(n))");
  await expect(app.findings).toContainText("period 12, preperiod 71");
});

test("one click turns a guess into a lemma, beside those that were there", async ({ app }) => {
  await app.explore("Guess", "outcome(take(n)) for n in 0..");
  await app.button("Make it a lemma").click();
  await expect(app.results).toContainText("3 lemmas: 2 proved, 1 refuted");
});

test("a bad expression gets its fix, and long work can be stopped", async ({ app, page }) => {
  await app.explore("Table", "grundy(taek(n)) for n in 0..3");
  await expect(app.findings).toContainText("`take`");
  await page.getByRole("textbox", { name: "Expression" }).fill("sum(k*k % 7 for k in 0..10**11 + n) for n in 0..3");
  await app.button("Show").click();
  await app.button("Stop").click();
  await expect(app.findings).toContainText("Stopped");
});
