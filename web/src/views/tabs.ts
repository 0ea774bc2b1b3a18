/** Switches between the three views. */

import { byId } from "../dom";

const VIEWS = ["check", "explore", "play"] as const;
export type View = (typeof VIEWS)[number];

export class Tabs {
  current: View = "check";

  constructor(private readonly onEnter: (view: View) => void) {
    VIEWS.forEach((view, index) => {
      const tab = byId(`${view}-tab`, HTMLElement);
      const targets: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: (index + 1) % VIEWS.length, Home: 0, End: -1 };
      tab.addEventListener("click", () => this.show(view));
      tab.addEventListener("keydown", (event) => {
        const target = VIEWS.at(targets[event.key] ?? VIEWS.length);
        if (!target) return;
        event.preventDefault();
        this.show(target);
        byId(`${target}-tab`, HTMLElement).focus();
      });
    });
  }

  show(shown: View): void {
    this.current = shown;
    byId("main", HTMLElement).dataset.view = shown;
    for (const view of VIEWS) {
      const tab = byId(`${view}-tab`, HTMLElement);
      tab.setAttribute("aria-selected", String(view === shown));
      tab.tabIndex = view === shown ? 0 : -1;
      byId(`${view}-view`, HTMLElement).hidden = view !== shown;
    }
    this.onEnter(shown);
  }
}
