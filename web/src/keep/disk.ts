/** Reads the files that a user picks or drops. */

import { askAside } from "../checker/checker";
import { messageOf } from "../notice";
import type { Project } from "../protocol";
import { mentions } from "./workspace";

/** The checker's own limit. A larger file is not even read. */
export const MOST_FILE_BYTES = 4 * 1024 * 1024;

export interface Opened {
  /** Null if no file could be read. */
  project: Project | null;
  remarks: string[];
}

export async function readFiles(picked: File[]): Promise<Opened> {
  const texts = new Map<string, string>();
  const remarks: string[] = [];
  for (const file of picked) {
    try {
      if (file.size > MOST_FILE_BYTES) throw new Error("it is too large. A lemma file has at most 4 MiB.");
      if (texts.has(file.name)) throw new Error("another of these files has the same name.");
      const bytes = Array.from(new Uint8Array(await file.arrayBuffer()));
      const { text, warnings } = await askAside("decode", { name: file.name, bytes });
      texts.set(file.name, text);
      remarks.push(...warnings.map((warning) => `${file.name}: ${warning.message}.`));
    } catch (failure) {
      remarks.push(`${file.name} was not opened: ${messageOf(failure)}`);
    }
  }
  const isImported = (name: string): boolean => [...texts].some(([other, text]) => other !== name && mentions(text, name));
  const names = [...texts.keys()];
  const main = names.find((name) => !isImported(name)) ?? names[0];
  return { project: main === undefined ? null : { files: Object.fromEntries(texts), main }, remarks };
}
