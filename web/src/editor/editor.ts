/** The text box, kept in step with the workspace's main file. */

import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap, setDiagnostics, type Diagnostic as Underline } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Catalogue } from "../catalogue";
import { byId } from "../dom";
import type { OpenFile, Workspace } from "../keep/workspace";
import type { Diagnostic, Place } from "../protocol";
import { completion } from "./completion";
import { lemmaLanguage } from "./language";

const EMPTY_FILE_HINT = "This file is empty. Type a lemma, such as:\n\nfor:\n  n: 1..\nclaim: grundy(kayles(n)) > 0";

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  /** Each file keeps its own cursor and its own undo history. */
  private readonly states = new WeakMap<OpenFile, EditorState>();
  private file: OpenFile;

  constructor(
    private readonly workspace: Workspace,
    catalogue: Catalogue,
  ) {
    this.extensions = [
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      bracketMatching(),
      placeholder(EMPTY_FILE_HINT),
      lemmaLanguage,
      completion(catalogue),
      EditorView.contentAttributes.of({ "aria-label": "Lemma file", tabindex: "0" }),
      keymap.of([
        // The page checks on this key. Tab is otherwise left alone, so that a keyboard can leave the editor.
        { key: "Mod-Enter", run: (): boolean => true },
        { key: "Tab", run: acceptCompletion },
        ...defaultKeymap,
        ...historyKeymap,
        ...lintKeymap,
      ]),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) workspace.edit(update.state.doc.toString());
      }),
    ];
    this.file = workspace.main;
    this.view = new EditorView({ state: this.stateOf(this.file), parent: byId("editor", HTMLElement) });
    workspace.onChange(() => this.follow());
  }

  /** As one edit, which can be undone. */
  replaceText(text: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({ changes, userEvent: "input.paste" });
  }

  underline(diagnostics: Diagnostic[]): void {
    const underlines = diagnostics.flatMap(({ file, start, end, severity, message, help }): Underline[] => {
      if (file !== this.file.name || !start) return [];
      const from = this.offsetOf(start);
      const to = Math.max(from, this.offsetOf(end ?? start));
      return [{ from, to, severity, message: help ? `${message}\n${help}` : message }];
    });
    this.view.dispatch(setDiagnostics(this.view.state, underlines));
  }

  revealCursor(): void {
    if (this.view.hasFocus) this.view.dispatch({ scrollIntoView: true });
  }

  goTo(file: string, place: Place): void {
    if (file !== this.file.name) this.workspace.show(file);
    this.view.dispatch({ selection: { anchor: this.offsetOf(place) }, scrollIntoView: true });
    this.view.focus();
  }

  /** The checker counts code points, and the editor UTF-16 units. */
  private offsetOf(place: Place): number {
    const { doc } = this.view.state;
    if (place.line > doc.lines) return doc.length;
    const line = doc.line(place.line);
    return line.from + Array.from(line.text).slice(0, place.column - 1).join("").length;
  }

  private stateOf(file: OpenFile): EditorState {
    return this.states.get(file) ?? EditorState.create({ doc: file.text, extensions: this.extensions });
  }

  private follow(): void {
    if (this.file === this.workspace.main) return;
    this.states.set(this.file, this.view.state);
    this.file = this.workspace.main;
    this.view.setState(this.stateOf(this.file));
  }
}
