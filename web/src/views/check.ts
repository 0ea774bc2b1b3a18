/** The Check view: one entry for each lemma and table, filled in as its verdict comes. */

import { byId, element, markup } from "../dom";
import { isSame, withImports, type Workspace } from "../keep/workspace";
import type { Progress, Project } from "../protocol";
import { diagnosticNote } from "./failures";
import { Task } from "./task";

/** With more entries than this, proofs start folded. */
const MOST_UNFOLDED = 3;

export class CheckView {
  private readonly startButton = byId("check", HTMLButtonElement);
  private readonly task = new Task("check", this.startButton);
  private readonly verdicts = byId("verdicts", HTMLElement);
  private readonly waiting = new Map<string, HTMLElement>();
  private total = 0;
  private checked: Project | null = null;

  constructor(private readonly workspace: Workspace) {
    this.startButton.addEventListener("click", () => {
      this.start();
      // On a phone the results lie below the editor.
      this.startButton.parentElement?.scrollIntoView({ block: "start" });
    });
    workspace.onChange(() => {
      if (this.checked && this.checked.main !== workspace.main.name) this.clear();
      this.markIfStale();
    });
  }

  start(): void {
    const { project } = this.workspace;
    const effort = Number(byId("effort", HTMLSelectElement).value);
    this.waiting.clear();
    this.verdicts.replaceChildren();
    this.checked = withImports(project);
    this.markIfStale();
    this.task.say("Checking…", "busy");
    void this.task.run(
      async (checker) => {
        const { summary, isAsExpected } = await checker.ask("check", { ...project, effort }, (progress) => this.show(progress));
        this.markUnfinished();
        this.task.say(summary, isAsExpected ? "" : "bad");
      },
      (notes) => {
        this.markUnfinished();
        this.verdicts.prepend(...notes);
      },
    );
  }

  clear(): void {
    this.task.forget();
    this.checked = null;
    this.waiting.clear();
    this.verdicts.replaceChildren(element("p", "note", "Press Check to look for a proof or a counterexample."));
    this.markIfStale();
  }

  private show(progress: Progress): void {
    if (progress.event === "started") {
      for (const name of progress.jobs) {
        this.waiting.set(name, element("article", "waiting", element("h3", "", name, " ", element("small", "note", "waiting"))));
      }
      this.total = this.waiting.size;
      this.verdicts.replaceChildren(...progress.warnings.map(diagnosticNote), ...this.waiting.values());
    } else {
      const entry = markup(progress.html);
      for (const proof of entry.querySelectorAll("details")) proof.open = this.total <= MOST_UNFOLDED;
      this.verdicts.insertBefore(entry, this.waiting.get(progress.name) ?? null);
      this.waiting.get(progress.name)?.remove();
      this.waiting.delete(progress.name);
    }
    const [next] = this.waiting.values();
    next?.querySelector("small")?.replaceChildren("running");
    this.task.say(`Checking… ${this.total - this.waiting.size} of ${this.total} done`, "busy");
  }

  private markUnfinished(): void {
    for (const entry of this.waiting.values()) entry.querySelector("small")?.replaceChildren("no verdict");
  }

  private markIfStale(): void {
    const isStale = this.checked !== null && !isSame(this.checked, this.workspace.project);
    byId("stale", HTMLElement).hidden = !isStale;
    byId("results", HTMLElement).classList.toggle("is-stale", isStale);
  }
}
