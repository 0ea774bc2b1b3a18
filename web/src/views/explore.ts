/** The Explore view: a tool, a game, and what to ask about it. */

import type { Catalogue } from "../catalogue";
import { byId, element, onSubmit } from "../dom";
import type { Workspace } from "../keep/workspace";
import type { GameOnOffer, Project } from "../protocol";
import { GameMenu } from "./game-menu";
import { Task } from "./task";
import { TOOLS, type Guess, type Tool } from "./tools";

export class ExploreView {
  private readonly startButton = byId("show", HTMLButtonElement);
  private readonly task = new Task("explore", this.startButton);
  private readonly subject = byId("subject", HTMLInputElement);
  private readonly misere = byId("explore-misere", HTMLInputElement);
  private readonly blank = byId("blank", HTMLInputElement);
  private readonly findings = byId("findings", HTMLElement);
  /** What the user typed for each tool. The key and the graph share a position. */
  private readonly typed = new Map<string, string>();
  private tool = TOOLS[0];
  private game: GameOnOffer | undefined;
  private isCurrent = false;

  constructor(
    private readonly workspace: Workspace,
    catalogue: Catalogue,
    private readonly adopt: (guess: Guess, madeFor: Project) => void,
  ) {
    byId("tools", HTMLElement).append(...TOOLS.map((tool) => this.choice(tool)));
    new GameMenu(byId("explore-game", HTMLSelectElement), catalogue, (game, isByUser) => {
      this.game = game;
      if (isByUser) this.typed.clear();
      this.pose();
    });
    this.subject.addEventListener("input", () => this.typed.set(this.slot, this.subject.value));
    for (const option of [this.misere, this.blank]) option.addEventListener("change", () => this.start());
    onSubmit(this.startButton, () => this.start());
    workspace.onChange(() => {
      if (this.isCurrent) this.task.say("The text has changed. Press Show to bring this up to date.");
      this.isCurrent = false;
    });
    this.pose();
  }

  enter(): void {
    if (!this.isCurrent) this.start();
  }

  start(): void {
    const { project } = this.workspace;
    const subject = this.subject.value.trim();
    if (subject === "") return;
    const adopt = (guess: Guess): void => this.adopt(guess, project);
    const question = { project, subject, misere: this.misere.checked, blank: this.blank.checked, adopt };
    this.isCurrent = true;
    this.findings.replaceChildren();
    this.task.say("Working…", "busy");
    void this.task.run(
      async (checker) => {
        this.findings.replaceChildren(...(await this.tool.run(checker, question)));
        if (this.isCurrent) this.task.say("");
      },
      (notes) => this.findings.replaceChildren(...notes),
    );
  }

  private get slot(): string {
    return this.tool.subjectLabel === "Position" ? "Position" : this.tool.name;
  }

  private choice(tool: Tool): HTMLElement {
    const radio = element("input", "");
    Object.assign(radio, { type: "radio", name: "tool", checked: tool === this.tool });
    radio.addEventListener("change", () => {
      this.tool = tool;
      this.pose();
    });
    return element("label", "", radio, tool.name);
  }

  /** Fits the form to the tool and the game, and answers it if it is in sight. */
  private pose(): void {
    byId("subject-label", HTMLElement).textContent = this.tool.subjectLabel;
    byId("tool-about", HTMLElement).textContent = this.tool.about;
    byId("explore-misere-label", HTMLElement).hidden = !this.tool.options.includes("misere");
    byId("blank-label", HTMLElement).hidden = !this.tool.options.includes("blank");
    this.subject.value = this.typed.get(this.slot) ?? (this.game ? this.tool.suggest(this.game) : "");
    this.isCurrent = false;
    if (!byId("explore-view", HTMLElement).hidden) this.start();
  }
}
