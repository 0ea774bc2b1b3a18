/** How every view shows that a request has no answer. */

import { Refused } from "../checker/checker";
import { element } from "../dom";
import { messageOf } from "../notice";
import type { Diagnostic } from "../protocol";

export function diagnosticNote({ severity, text }: Diagnostic): HTMLElement {
  return element("pre", `failure ${severity}`, text.trimEnd());
}

export function failureNotes(failure: unknown): HTMLElement[] {
  if (failure instanceof Refused) return failure.errors.map(diagnosticNote);
  return [element("p", "failure", messageOf(failure))];
}
