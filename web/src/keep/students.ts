/** "Save for students": a copy of the page with some games, and no lemmas. */

import { askAside } from "../checker/checker";
import { byId, download, onClick } from "../dom";
import { failureNotes } from "../views/failures";
import type { Contents, Handout, Setup } from "./contents";
import type { Workspace } from "./workspace";

/** `blankPage` is the document as it was before the script changed it, so it holds nothing that was typed. */
function copyWith(blankPage: Element, handout: Handout): string {
  const page = blankPage.cloneNode(true) as Element;
  const contents: Contents = { examples: [], handout };
  // With no `<`, no text can end its script element.
  page.querySelector("#contents")?.replaceChildren(JSON.stringify(contents).replaceAll("<", "\\u003c"));
  return `<!DOCTYPE html>\n${page.outerHTML}\n`;
}

export function setUpStudentCopy(blankPage: Element, workspace: Workspace, currentSetup: () => Setup): void {
  const dialog = byId("students-dialog", HTMLDialogElement);
  const lines = byId("students-positions", HTMLTextAreaElement);
  const misere = byId("students-misere", HTMLInputElement);
  const computerStarts = byId("students-computer-starts", HTMLInputElement);
  const errors = byId("students-errors", HTMLElement);

  function offer(): void {
    const setup = currentSetup();
    lines.value = setup.position;
    misere.checked = setup.misere;
    computerStarts.checked = setup.computerStarts;
    errors.replaceChildren();
    dialog.showModal();
  }

  async function save(): Promise<void> {
    const positions = lines.value.split("\n").map((line) => line.trim()).filter(Boolean);
    const [position] = positions;
    try {
      if (position === undefined) throw new Error("Give at least one position, such as nim(3, 4, 5).");
      const { text } = await askAside("handout", { ...workspace.project, positions });
      if (!dialog.open) return;
      const setup = { position, misere: misere.checked, computerStarts: computerStarts.checked };
      download("play.html", copyWith(blankPage, { id: String(Date.now()), games: text, positions, setup }));
      dialog.close();
    } catch (failure) {
      errors.replaceChildren(...failureNotes(failure));
    }
  }

  onClick("for-students", offer);
  onClick("students-save", () => void save());
  onClick("students-close", () => dialog.close());
}
