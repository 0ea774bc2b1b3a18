/** Colours and indentation for a lemma file. Only the checker reads it for its meaning. */

import { HighlightStyle, indentService, StreamLanguage, syntaxHighlighting, type StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const KEY = /^[\p{L}_][\p{L}\d_ -]*(\([^()]*\))?(?=:(\s|$))/u;
export const PROSE_KEY = /^(title|about|source|says|name|import)$/;
const KEYWORD = /^(for|in|if|else|and|or|not|iff|implies|xor|mod)\b/;
const CONSTANT = /^(\d\w*|(true|false|True|False|[NPD])\b)/;
const STRING = /^("([^"\\]|\\.)*"|'([^'\\]|\\.)*')/;
const NAME = /^[\p{L}_][\p{L}\d_]*/u;

interface State {
  /** The column of the key whose value is prose. Lines that are indented further go on with it. */
  proseColumn: number | null;
  isKeyAllowed: boolean;
}

function token(stream: StringStream, state: State): string | null {
  if (stream.sol()) {
    if (stream.indentation() <= (state.proseColumn ?? 0)) state.proseColumn = null;
    state.isKeyAllowed = true;
  }
  const isAfterSpace = stream.sol() || /\s/.test(stream.string.charAt(stream.pos - 1));
  if (stream.eatSpace()) return null;
  if (isAfterSpace && stream.match(/^#.*/)) return "comment";
  if (state.proseColumn !== null) {
    stream.eatWhile(/\S/);
    return null;
  }
  if (state.isKeyAllowed && stream.match("- ")) return null;
  if (state.isKeyAllowed && stream.match(KEY)) {
    if (PROSE_KEY.test(stream.current())) state.proseColumn = stream.column();
    state.isKeyAllowed = false;
    return "propertyName";
  }
  state.isKeyAllowed = /[{,]/.test(stream.peek() ?? "");
  if (stream.match(STRING)) return "string";
  if (stream.match(KEYWORD)) return "keyword";
  if (stream.match(CONSTANT)) return "number";
  if (stream.match(NAME)) return stream.peek() === "(" ? "variableName.function" : null;
  stream.next();
  return null;
}

/** A new line starts under the key of the line above, or a step further in if that key has no value yet. */
const indentation = indentService.of((context, position) => {
  const { text } = context.lineAt(position, -1);
  const margin = /^ *(- (?=[\w-]+:))?/.exec(text)?.[0].length ?? 0;
  return /: *\|?$/.test(text) ? margin + context.unit : margin;
});

export const lemmaLanguage: Extension = [
  indentation,
  StreamLanguage.define<State>({
    startState: () => ({ proseColumn: null, isKeyAllowed: true }),
    token,
    languageData: { commentTokens: { line: "#" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, class: "is-comment" },
      { tag: tags.propertyName, class: "is-key" },
      { tag: tags.keyword, class: "is-keyword" },
      { tag: [tags.number, tags.string], class: "is-constant" },
      { tag: tags.function(tags.variableName), class: "is-function" },
    ]),
  ),
];
