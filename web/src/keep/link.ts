/** Links that carry files in their fragment, which a browser sends to no server. */

import { byId, onClick } from "../dom";
import { pack, unpack } from "../packing";
import type { Project } from "../protocol";
import { MOST_FILE_BYTES } from "./disk";
import { withImports, type Workspace } from "./workspace";

const PREFIX = "#files=";
/** Mail and chat programs often cut a longer one. */
const SAFE_LENGTH = 8000;
const MOST_FILES = 200;

function isProject(value: unknown): value is Project {
  const { files, main } = value as { files: object; main: unknown };
  const texts = Object.values(files);
  const hasMain = typeof main === "string" && Object.hasOwn(files, main);
  return hasMain && texts.length <= MOST_FILES && texts.every((text) => typeof text === "string");
}

async function linkTo(project: Project): Promise<string> {
  const packed = await pack(JSON.stringify(project));
  const safeInAddress = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return location.href.replace(/#.*/s, "") + PREFIX + safeInAddress;
}

/** The files of the page's address, if it has a fragment. That is removed, or a reload would undo later edits. */
export async function takeLink(): Promise<Project | null> {
  const fragment = location.hash;
  if (fragment === "") return null;
  history.replaceState(null, "", location.href.replace(/#.*/s, ""));
  try {
    const packed = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const project: unknown = JSON.parse(new TextDecoder().decode(await unpack(packed, MOST_FILE_BYTES)));
    if (fragment.startsWith(PREFIX) && isProject(project)) return project;
  } catch {
    // Every way to fail has the same remedy.
  }
  throw new Error("This link is broken, cut short or too large. Ask for it again, or for the file. Your own text is unchanged.");
}

export function setUpSharing(workspace: Workspace): void {
  const dialog = byId("share-dialog", HTMLDialogElement);
  const field = byId("link", HTMLInputElement);
  const copied = byId("copied", HTMLElement);

  async function share(): Promise<void> {
    const project = withImports(workspace.project);
    field.value = await linkTo(project);
    byId("share-about", HTMLElement).textContent = [
      `The link itself holds the text of ${Object.keys(project.files).join(", ")}. Nothing is uploaded.`,
      location.protocol === "file:" ? "This page is on your disk, so for others the part before # must be where they have it." : "",
      field.value.length > SAFE_LENGTH ? "It is long, and may be cut on its way: sending the file is safer." : "",
    ].join(" ");
    copied.textContent = "";
    dialog.showModal();
    field.select();
  }

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(field.value);
      copied.textContent = "Copied.";
    } catch {
      field.select();
      copied.textContent = "Press Ctrl+C to copy it.";
    }
  }

  onClick("share", () => void share());
  onClick("copy-link", () => void copy());
  onClick("share-close", () => dialog.close());
}
