/** The one line at the top, for what concerns no single view. */

import { byId } from "./dom";

/** An empty message hides the line. */
export function notify(message: string): void {
  byId("notice", HTMLElement).hidden = message === "";
  byId("notice-text", HTMLElement).textContent = message;
}

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}
