/** Puts the page together. */

import { Catalogue } from "./catalogue";
import { byId, onClick } from "./dom";
import { Editor } from "./editor/editor";
import { Problems } from "./editor/problems";
import type { Contents } from "./keep/contents";
import type { Opened } from "./keep/disk";
import { setUpFileBar } from "./keep/file-bar";
import { setUpSharing, takeLink } from "./keep/link";
import { keep, restore } from "./keep/storage";
import { setUpStudentCopy } from "./keep/students";
import { isSame, Workspace } from "./keep/workspace";
import { messageOf, notify } from "./notice";
import type { Project } from "./protocol";
import { CheckView } from "./views/check";
import { ExploreView } from "./views/explore";
import { PlayView } from "./views/play";
import { Tabs } from "./views/tabs";
import type { Guess } from "./views/tools";

const blankPage = document.documentElement.cloneNode(true) as Element;
const { examples, handout } = JSON.parse(byId("contents", HTMLScriptElement).text) as Contents;
const storageKey = handout ? `mexcheck-${handout.id}` : "mexcheck";
const { name, text } = examples[0] ?? { name: "games.yaml", text: handout?.games ?? "" };

const workspace = new Workspace(restore(storageKey) ?? { files: [{ name, text, isEdited: false }], main: name });
const catalogue = new Catalogue();
const editor = new Editor(workspace, catalogue);
const problems = new Problems(workspace, editor, catalogue);
const check = new CheckView(workspace);
const explore = new ExploreView(workspace, catalogue, adopt);
const play = new PlayView(workspace, catalogue, handout);
const tabs = new Tabs((view) => {
  if (view !== "check") ({ explore, play })[view].enter();
});

/** Turns a guess into a lemma. It gets a file of its own if the main file has changed since. */
function adopt({ lemma, extended }: Guess, madeFor: Project): void {
  if (extended !== null && isSame(madeFor, workspace.project)) editor.replaceText(extended);
  else workspace.create("guess.yaml", lemma ?? "");
  tabs.show("check");
  byId("results", HTMLElement).focus();
  check.start();
}

function open({ project, remarks }: Opened): void {
  if (!project) {
    notify(remarks.join("\n"));
    // A verdict on the old text could be taken for one on the new.
    check.clear();
    return;
  }
  notify([...remarks, ...workspace.add(project)].join("\n"));
  workspace.closeUntouched(Object.fromEntries(examples.map((example) => [example.name, example.text])));
  void problems.find();
  check.start();
}

/** Whether the address had a link, sound or broken. */
async function followLink(): Promise<boolean> {
  try {
    const project = await takeLink();
    if (!project) return false;
    open({ project, remarks: [] });
  } catch (failure) {
    open({ project: null, remarks: [messageOf(failure)] });
  }
  tabs.show("check");
  return true;
}

async function start(): Promise<void> {
  const isLinked = await followLink();
  if (!isLinked && handout) {
    check.clear();
    tabs.show("play");
  } else if (!isLinked) {
    check.start();
  }
  await problems.find();
  await catalogue.load();
}

notify("");
document.body.classList.toggle("for-students", handout !== null);
keep(storageKey, workspace);
setUpFileBar(workspace, examples, open);
setUpSharing(workspace);
setUpStudentCopy(blankPage, workspace, () => play.setup);
onClick("dismiss", () => notify(""));
window.addEventListener("hashchange", () => void followLink());
window.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) ({ check, explore, play })[tabs.current].start();
});
start().catch((failure: unknown) => notify(messageOf(failure)));
