/** The open files. Nothing here drops text that was typed, except `close`. */

import type { Files, Project } from "../protocol";

export interface OpenFile {
  name: string;
  text: string;
  /** Whether it has text that exists nowhere else. */
  isEdited: boolean;
}

export interface Snapshot {
  files: OpenFile[];
  main: string;
}

/** Judged by the text, which may be half written. A mention that is no import only costs a file too many. */
export function mentions(text: string, name: string): boolean {
  const literal = name.replace(/[^\w]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return new RegExp(`(?<![\\w.-])${literal}(?![\\w-])`).test(text.replace(/^ *#.*$/gm, ""));
}

/** The main file, and those that it imports, directly or not. */
export function withImports({ files, main }: Project): Project {
  const needed = new Map(Object.entries(files).filter(([name]) => name === main));
  for (const importer of needed.values()) {
    for (const [name, text] of Object.entries(files)) {
      if (mentions(importer, name)) needed.set(name, text);
    }
  }
  return { files: Object.fromEntries(needed), main };
}

export function isSame(one: Project, other: Project): boolean {
  return one.main === other.main && Object.entries(one.files).every(([name, text]) => other.files[name] === text);
}

export class Workspace {
  private open: OpenFile[];
  private shown: OpenFile;
  private readonly listeners: (() => void)[] = [];

  constructor({ files, main }: Snapshot) {
    this.open = files;
    this.shown = this.find(main) ?? this.firstOrBlank();
  }

  get files(): readonly OpenFile[] {
    return this.open;
  }

  get main(): Readonly<OpenFile> {
    return this.shown;
  }

  get project(): Project {
    return { files: Object.fromEntries(this.open.map(({ name, text }) => [name, text])), main: this.shown.name };
  }

  get snapshot(): Snapshot {
    return { files: this.open, main: this.shown.name };
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  edit(text: string): void {
    this.shown.text = text;
    this.shown.isEdited = true;
    this.changed();
  }

  show(name: string): void {
    this.shown = this.find(name) ?? this.shown;
    this.changed();
  }

  create(wantedName: string, text: string): void {
    this.shown = { name: this.freeName(wantedName), text, isEdited: text !== "" };
    this.open.push(this.shown);
    this.changed();
  }

  /** An edited file that is in the way gets another name. Returns a sentence for each. */
  add({ files, main }: Project): string[] {
    const remarks: string[] = [];
    for (const [name, text] of Object.entries(files)) {
      const old = this.find(name);
      if (old?.text === text) continue;
      if (old?.isEdited) {
        old.name = this.freeName(name);
        remarks.push(`Your own ${name} is kept as ${old.name}.`);
      }
      this.open = [...this.open.filter((file) => file.name !== name), { name, text, isEdited: false }];
    }
    this.show(main);
    return remarks;
  }

  close(name: string): void {
    this.open = this.open.filter((file) => file.name !== name);
    this.shown = this.find(this.shown.name) ?? this.firstOrBlank();
    this.changed();
  }

  /** Closes the examples that were only looked at, and that no other file needs. */
  closeUntouched(examples: Files): void {
    const { files } = this.project;
    const kept = this.open.filter((file) => file === this.shown || file.text !== examples[file.name]);
    const needed = new Set(kept.flatMap(({ name }) => Object.keys(withImports({ files, main: name }).files)));
    this.open = this.open.filter(({ name }) => needed.has(name));
    this.changed();
  }

  private find(name: string): OpenFile | undefined {
    return this.open.find((file) => file.name === name);
  }

  private firstOrBlank(): OpenFile {
    const [first = { name: "lemmas.yaml", text: "", isEdited: false }, ...rest] = this.open;
    this.open = [first, ...rest];
    return first;
  }

  private freeName(wanted: string): string {
    let name = wanted;
    for (let copy = 2; this.find(name); copy++) name = wanted.replace(/(\.\w+)?$/, `-${copy}$1`);
    return name;
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }
}
