/** Keeps the files over a reload. A tab prefers its own copy, so that two tabs do not overwrite each other. */

import { notify } from "../notice";
import type { OpenFile, Snapshot, Workspace } from "./workspace";

const STORES = ["sessionStorage", "localStorage"] as const;

function isFile(value: unknown): value is OpenFile {
  const file = value as Partial<OpenFile> | null;
  return typeof file?.name === "string" && typeof file.text === "string";
}

export function restore(key: string): Snapshot | null {
  for (const store of STORES) {
    try {
      const kept = JSON.parse(window[store].getItem(key) ?? "{}") as Partial<Snapshot>;
      if (kept.files?.every(isFile) && typeof kept.main === "string") return { files: kept.files, main: kept.main };
    } catch {
      // A sandboxed frame has no storage. `keep` says so, once there is something to lose.
    }
  }
  return null;
}

export function keep(key: string, workspace: Workspace): void {
  let isAtRisk = false;
  workspace.onChange(() => {
    try {
      const text = JSON.stringify(workspace.snapshot);
      for (const store of STORES) window[store].setItem(key, text);
      isAtRisk = false;
    } catch {
      if (isAtRisk || !workspace.files.some((file) => file.isEdited)) return;
      isAtRisk = true;
      notify("This browser cannot keep your text here, so a reload would lose it. Use Save.");
    }
  });
  window.addEventListener("beforeunload", (event) => {
    if (isAtRisk) event.preventDefault();
  });
}
