/** A view's work in its own worker, with its Stop button and its line of status. */

import { Checker, Stopped } from "../checker/checker";
import { byId, withCode } from "../dom";
import { failureNotes } from "./failures";

export class Task {
  private readonly checker = new Checker();
  private readonly stopButton: HTMLButtonElement;
  readonly status: HTMLElement;
  private latest = 0;

  constructor(
    view: string,
    private readonly startButton: HTMLButtonElement,
  ) {
    this.status = byId(`${view}-status`, HTMLElement);
    this.stopButton = byId(`${view}-stop`, HTMLButtonElement);
    this.stopButton.addEventListener("click", () => this.checker.stop());
  }

  say(text: string, tone: "" | "busy" | "good" | "bad" = ""): void {
    this.status.className = `status ${tone}`;
    this.status.replaceChildren(...withCode(text));
  }

  /** Drops the work under way without a word. */
  forget(): void {
    this.latest++;
    this.checker.cancel();
    this.setBusy(false);
    this.say("");
  }

  /** `giveUp` gets the notes that say why there is no answer, or none after Stop. Newer work silences it. */
  async run(work: (checker: Checker) => Promise<void>, giveUp: (notes: HTMLElement[]) => void): Promise<void> {
    const ticket = ++this.latest;
    this.setBusy(true);
    try {
      await work(this.checker);
    } catch (failure) {
      if (ticket !== this.latest) return;
      this.say(failure instanceof Stopped ? "Stopped." : "");
      giveUp(failure instanceof Stopped ? [] : failureNotes(failure));
    }
    if (ticket === this.latest) this.setBusy(false);
  }

  private setBusy(isBusy: boolean): void {
    if (!isBusy && document.activeElement === this.stopButton) this.startButton.focus();
    this.stopButton.disabled = !isBusy;
  }
}
