/** Completes keys at the start of a line, and functions and games in an expression. */

import { autocompletion, type Completion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import type { Catalogue } from "../catalogue";
import { PROSE_KEY } from "./language";

function complete(context: CompletionContext, catalogue: Catalogue): CompletionResult | null {
  const from = context.matchBefore(/[A-Za-z_]\w*/)?.from ?? context.pos;
  if (from === context.pos && !context.explicit) return null;
  const before = context.state.sliceDoc(context.state.doc.lineAt(from).from, from);
  const key = /^[ -]*(\w+):/.exec(before)?.[1] ?? "";
  if (PROSE_KEY.test(key) || /(^|\s)#/.test(before)) return null;

  const keys: Completion[] = catalogue.keys.map(({ name, about }) => ({ label: name, apply: `${name}: `, info: about, boost: 1 }));
  const functions: Completion[] = catalogue.functions.map(({ name, about }) => ({ label: name, info: about }));
  const games: Completion[] = [...catalogue.ownGames, ...catalogue.libraryGames]
    .filter((game) => !functions.some(({ label }) => label === game.name))
    .map(({ name, heading, about }) => ({ label: name, detail: heading.slice(name.length), info: about ?? undefined }));
  const isKeyAllowed = /^ *(- )?$/.test(before);
  return { from, options: [...(isKeyAllowed ? keys : []), ...games, ...functions], validFor: /^\w*$/ };
}

export function completion(catalogue: Catalogue): Extension {
  return autocompletion({
    override: [(context): CompletionResult | null => complete(context, catalogue)],
    icons: false,
    // Or Enter after the variable `n` would write `nim`.
    selectOnOpen: false,
  });
}
