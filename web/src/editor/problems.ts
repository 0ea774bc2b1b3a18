/** Finds faults while the user types. It has a worker of its own, so it never waits for a check. */

import type { Catalogue } from "../catalogue";
import { Checker, Refused, Stopped } from "../checker/checker";
import { button, byId, element, withCode } from "../dom";
import type { Workspace } from "../keep/workspace";
import { messageOf } from "../notice";
import type { Diagnostic } from "../protocol";
import type { Editor } from "./editor";

const PAUSE_MS = 300;
const MOST_LISTED = 20;

export class Problems {
  private readonly checker = new Checker();
  private readonly list = byId("problems", HTMLElement);
  private timer: number | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly editor: Editor,
    private readonly catalogue: Catalogue,
  ) {
    workspace.onChange(() => {
      this.checker.cancel();
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => void this.find(), PAUSE_MS);
    });
  }

  async find(): Promise<void> {
    clearTimeout(this.timer);
    // An empty file is not yet a mistake.
    if (this.workspace.main.text.trim() === "") {
      this.show([]);
      this.catalogue.setOwnGames([]);
      return;
    }
    try {
      const { diagnostics, games } = await this.checker.ask("diagnose", this.workspace.project);
      this.show(diagnostics);
      const isHalfWritten = games.length === 0 && diagnostics.some(({ severity }) => severity === "error");
      if (!isHalfWritten) this.catalogue.setOwnGames(games);
    } catch (failure) {
      if (failure instanceof Stopped) return;
      const message = messageOf(failure);
      const unplaced: Diagnostic = { severity: "error", message, text: message, help: null, file: null, start: null, end: null };
      this.show(failure instanceof Refused ? failure.errors : [unplaced]);
    }
  }

  private show(diagnostics: Diagnostic[]): void {
    const oldHeight = this.list.offsetHeight;
    this.editor.underline(diagnostics);
    this.list.replaceChildren(...diagnostics.slice(0, MOST_LISTED).map((each) => this.entry(each)));
    this.list.hidden = diagnostics.length === 0;
    if (this.list.offsetHeight > oldHeight) this.editor.revealCursor();
  }

  private entry({ severity, message, help, file, start }: Diagnostic): HTMLElement {
    const entry = element("li", severity, ...withCode(message));
    if (file !== null && start && this.workspace.files.some(({ name }) => name === file)) {
      const place = file === this.workspace.main.name ? `Line ${start.line}` : `${file}, line ${start.line}`;
      entry.prepend(button("link", place, () => this.editor.goTo(file, start)), " ");
    }
    if (help) entry.append(element("div", "note", ...withCode(help)));
    return entry;
  }
}
