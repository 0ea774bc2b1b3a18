import { expect, test } from "./support";

const WON = /you (win|won)/i;
const LOST = /computer (wins|won)|you (lose|lost)/i;

test("the file's game is won by named moves, with a hint and an undo", async ({ app }) => {
  await app.play("take(5)");
  await expect(app.moves).toHaveText(["take 1", "take 3", "take 4"].map((name) => new RegExp(name)));
  await app.button("take 1").click();
  await expect(app.match.getByRole("status")).toContainText(LOST);
  await app.button("Undo").click();
  await expect(app.played).toHaveCount(0);
  await app.button("Hint").click();
  await expect(app.match.locator(".hint")).toContainText("take 3");
  await app.button("take 3").click();
  await expect(app.played).toHaveCount(2);
  await app.button("take 1").click();
  await expect(app.match.getByRole("status")).toContainText(WON);
});

test("one click on a cell of Chomp bites there", async ({ app }) => {
  await app.play("chomp(2, 2)");
  await app.match.locator("[data-moves]").last().click();
  await expect(app.played.first()).toContainText("chomp_rows(2, 1)");
});

test("a move that one piece does not settle takes a second", async ({ app }) => {
  await app.play("cram(2, 2)");
  const cells = app.match.locator("[data-moves]");
  await cells.nth(0).click();
  await expect(app.match).toContainText("Click another piece");
  await expect(app.played).toHaveCount(0);
  await cells.nth(1).click();
  await expect(app.match.getByRole("status")).toContainText(LOST);
});

test("the computer can start, and plays misère", async ({ app, page }) => {
  await app.play("nim(3)");
  await page.getByRole("checkbox", { name: "The computer starts" }).check();
  await expect(app.played).toHaveText([/nim\(0\)/]);
  await page.getByRole("checkbox", { name: "Misère" }).check();
  await expect(app.played).toHaveText([/nim\(1\)/]);
  await app.moves.click();
  await expect(app.match.getByRole("status")).toContainText(LOST);
});

test("a match says that it keeps its rules when the text changes", async ({ app }) => {
  const warning = app.match.getByText("keeps the earlier rules");
  await app.play("take(5)");
  await expect(app.moves).toHaveCount(3);
  await expect(warning).toBeHidden();
  await app.write("games:\n  take(n):\n    moves: take(n - 1) if n > 0");
  await expect(warning).toBeVisible();
  await app.button("New game").click();
  await expect(app.moves).toHaveCount(1);
  await expect(warning).toBeHidden();
});

test("a typed move is played, and an illegal one changes nothing", async ({ app, page }) => {
  await app.play("nim(3, 5)");
  const answer = page.getByRole("textbox", { name: "Type a move" });
  await answer.fill("nim(9, 9)");
  await answer.press("Enter");
  await expect(app.match.getByRole("alert")).not.toBeEmpty();
  await expect(app.played).toHaveCount(0);
  await answer.fill("5 -> 3");
  await answer.press("Enter");
  await expect(app.played.first()).toContainText("nim(3, 3)");
});

test("every game of the menu starts, with a picture and moves", async ({ app, page }) => {
  await app.view("Play");
  const menu = page.getByRole("combobox", { name: "Game" });
  await expect(menu).toContainText("wythoff");
  for (const game of await menu.getByRole("option").allTextContents()) {
    await menu.selectOption(game);
    await expect(app.moves.first(), game).toBeVisible();
    await expect(app.match.locator("svg"), game).toBeVisible();
  }
});
