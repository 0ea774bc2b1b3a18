/** The controls above the editor: the examples, New, Open, Save, and the list of open files. */

import { button, byId, download, element, onClick } from "../dom";
import type { Example } from "./contents";
import { readFiles, type Opened } from "./disk";
import { withImports, type OpenFile, type Workspace } from "./workspace";

function setUpExamples(examples: Example[], open: (opened: Opened) => void): void {
  const menu = byId("example-menu", HTMLElement);
  const files = Object.fromEntries(examples.map(({ name, text }) => [name, text]));
  const entry = ({ name, title }: Example): HTMLElement =>
    button("quiet", title, () => {
      menu.hidePopover();
      open({ project: withImports({ files, main: name }), remarks: [] });
    });
  for (const group of new Set(examples.map((example) => example.group))) {
    const entries = examples.filter((example) => example.group === group).map(entry);
    menu.append(element("div", "", element("h2", "", group), ...entries));
  }
  byId("examples", HTMLElement).hidden = examples.length === 0;
}

function setUpList(workspace: Workspace): void {
  const list = byId("files", HTMLElement);
  let drawn = "";

  function entry(name: string): HTMLElement {
    const show = button("", name, () => workspace.show(name));
    show.setAttribute("aria-current", String(name === workspace.main.name));
    const close = button("close", "×", () => {
      const isEdited = workspace.files.some((file) => file.name === name && file.isEdited);
      if (!isEdited || confirm(`Close ${name}? What you typed in it will be gone, unless you saved it.`)) {
        workspace.close(name);
      }
    });
    close.setAttribute("aria-label", `Close ${name}`);
    return element("li", "", show, close);
  }

  function draw(): void {
    const wanted = JSON.stringify([workspace.main.name, workspace.files.map((file) => file.name)]);
    if (wanted === drawn) return;
    drawn = wanted;
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(...workspace.files.map((file) => entry(file.name)));
    if (hadFocus) list.querySelector<HTMLElement>("[aria-current=true]")?.focus();
    byId("save-all", HTMLElement).hidden = workspace.files.length === 1;
  }

  workspace.onChange(draw);
  draw();
}

function setUpOpening(open: (opened: Opened) => void): void {
  const input = byId("open", HTMLInputElement);
  input.addEventListener("change", () => {
    const picked = [...(input.files ?? [])];
    // Or the same file could not be picked again.
    input.value = "";
    if (picked.length > 0) void readFiles(picked).then(open);
  });
  window.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  const drop = (event: DragEvent): void => {
    const dropped = [...(event.dataTransfer?.files ?? [])];
    if (dropped.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    void readFiles(dropped).then(open);
  };
  // Ahead of the editor, which would paste the file into the text.
  window.addEventListener("drop", drop, { capture: true });
}

export function setUpFileBar(workspace: Workspace, examples: Example[], open: (opened: Opened) => void): void {
  const save = ({ name, text }: OpenFile): void => download(name, text);
  setUpExamples(examples, open);
  setUpList(workspace);
  setUpOpening(open);
  onClick("new-file", () => workspace.create("lemmas.yaml", ""));
  onClick("save", () => save(workspace.main));
  onClick("save-all", () => workspace.files.forEach(save));
}
