import { readdirSync } from "node:fs";
import { ENDLESS_CHECK, expect, test, TRUE_CLAIM } from "./support";

test("it opens on an example that is checked, with a proof and a counterexample", async ({ app }) => {
  await expect(app.verdicts).toHaveText(["refuted", "proved"]);
  await expect(app.results).toContainText("n mod 7 ∈ {0, 2}");
  await expect(app.results.getByText("Play ends")).toBeVisible();
  await expect(app.results).toContainText("n = 5");
});

test("a false claim gets its smallest counterexample", async ({ app }) => {
  await app.check("for: {n: 0..}\nclaim: is_prime(n*n + n + 41)");
  await expect(app.verdicts).toHaveText(["refuted"]);
  await expect(app.results).toContainText("n = 40");
});

test("verdicts come one by one, Stop ends the rest, and the next check works", async ({ app }) => {
  await app.check(ENDLESS_CHECK);
  await expect(app.verdicts).toHaveText(["proved"]);
  await app.button("Stop").click();
  await expect(app.results).toContainText("Stopped");
  await expect(app.results.getByRole("heading", { name: "slow" })).toContainText("no verdict");
  await app.check(TRUE_CLAIM);
  await expect(app.results).toContainText("1 proved");
});

test("an error is underlined with its fix, even while a check runs", async ({ app, page }) => {
  await app.check(ENDLESS_CHECK);
  await expect(app.verdicts).toHaveCount(1);
  await app.write('claim: len("𝒢𝒢") == grundi(nim(2))');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("grundi");
  await expect(app.problems).toContainText("grundy");
  await expect(app.button("Stop")).toBeEnabled();
  await app.button("Line 1").click();
  await expect(app.editor).toBeFocused();
  await app.button("Check").click();
  await expect(app.results).toContainText("grundi");
  await expect(app.verdicts).toHaveCount(0);
  await app.write(TRUE_CLAIM);
  await expect(app.problems).toBeHidden();
});

test("verdicts are marked as old while the text differs", async ({ app }) => {
  const warning = app.results.getByText("The text has changed");
  await app.editor.press("x");
  await expect(warning).toBeVisible();
  await app.editor.press("ControlOrMeta+z");
  await expect(warning).toBeHidden();
});

test("keys and functions are completed and coloured, and lines are indented", async ({ app, page }) => {
  await app.write("for:");
  await page.keyboard.type("\nn: 0..n\n");
  await expect(page.locator(".cm-line")).toHaveText([/^for:$/, /^ {2}n: 0..n$/, /^ {2}$/]);
  await app.write("c");
  await page.keyboard.type("lai");
  await page.getByRole("option", { name: "claim", exact: true }).click();
  await page.keyboard.type("is_pri");
  await page.getByRole("option", { name: "is_prime" }).click();
  await page.keyboard.type("(7)");
  await expect(app.editor).toHaveText("claim: is_prime(7)");
  await expect(page.locator(".is-key")).toHaveText("claim");
  await expect(page.locator(".is-function")).toHaveText("is_prime");
});

test("the menu has every lemma file, and opens one with its imports", async ({ app, page }) => {
  const files = readdirSync("../lemmas", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".yaml"));
  await app.button("Examples").click();
  await expect(page.getByRole("navigation", { name: "Examples" }).getByRole("button")).toHaveCount(files.length + 1);
  await app.button("Errors in the notes").click();
  await expect(app.button("even-odd.yaml")).toBeVisible();
  await expect(app.verdicts.filter({ hasText: "refuted" }).first()).toBeVisible();
  await app.button("Examples").click();
  await app.button("Nim with heaps of 8, 7, 6 and 10").click();
  await expect(app.results.getByRole("table")).toContainText("1010");
  await expect(app.button("errata.yaml")).toBeHidden();
});
