import { AxeBuilder } from "@axe-core/playwright";
import type { Locator } from "@playwright/test";
import { expect, test } from "./support";

const SCREENS = [
  { colorScheme: "light", viewport: { width: 1280, height: 720 } },
  { colorScheme: "dark", viewport: { width: 1280, height: 720 } },
  { colorScheme: "light", viewport: { width: 360, height: 740 } },
] as const;

for (const { colorScheme, viewport } of SCREENS) {
  test(`every view fits, and axe finds nothing serious: ${colorScheme}, ${viewport.width} wide`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const audit = async (view: string): Promise<void> => {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect.soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), view).toEqual([]);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), view).toBeLessThanOrEqual(viewport.width);
    };

    await app.idle();
    await audit("Check");
    for (const opener of ["Examples", "Share a link", "Save for students"]) {
      await app.button(opener).click();
      await expect(page.locator("dialog[open], :popover-open")).toBeVisible();
      await audit(opener);
      await page.keyboard.press("Escape");
    }
    const subjects = {
      Table: "grundy(wythoff(a, b)) for a in 0..3 for b in 0..20",
      Key: "nim(3, 5, 7)",
      Graph: "chomp(2, 3)",
      Period: "grundy(take(n))",
      Guess: "grundy(take(n)) for n in 0..",
    };
    for (const [tool, subject] of Object.entries(subjects)) {
      await app.explore(tool, subject);
      await audit(tool);
    }
    await app.play("nim(3, 5, 7)");
    await app.moves.first().click();
    await expect(app.played).toHaveCount(2);
    await app.button("Hint").click();
    await audit("Play");
    await app.view("Check");
    await app.check("claim: 2^3 == 8");
    await expect(app.problems).toBeVisible();
    await audit("an error");
  });
}

test("a keyboard alone writes, checks, explores and plays", async ({ app, page }) => {
  const { keyboard } = page;
  const tabTo = async (target: Locator, key: string = "Tab"): Promise<void> => {
    await expect(target).toBeVisible();
    const isFocused = (): Promise<boolean> => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 40 && !(await isFocused()); presses++) await keyboard.press(key);
    await expect(target).toBeFocused();
  };

  await tabTo(app.editor);
  await keyboard.press("ControlOrMeta+End");
  await keyboard.insertText("  - name: typed\n    claim: 1 == 2");
  await keyboard.press("ControlOrMeta+Enter");
  await expect(app.verdicts).toHaveCount(3);
  await tabTo(app.button("Check"));

  await tabTo(page.getByRole("tab", { name: "Check" }), "Shift+Tab");
  await keyboard.press("ArrowRight");
  await tabTo(page.getByRole("radio", { name: "Table" }));
  await keyboard.press("ArrowRight");
  await expect(app.findings).toContainText("N-position");

  await tabTo(page.getByRole("tab", { name: "Explore" }), "Shift+Tab");
  await keyboard.press("ArrowRight");
  await tabTo(app.moves.first());
  await keyboard.press("Enter");
  await expect(app.played).toHaveCount(2);
  await expect(app.moves.first()).toBeFocused();
});
