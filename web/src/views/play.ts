/** The Play view. The checker replays the whole match for each move, so the only state is the user's answers. */

import type { Catalogue } from "../catalogue";
import { button, byId, element, onClick, onSubmit, withCode } from "../dom";
import type { Handout, Setup } from "../keep/contents";
import { isSame, withImports, type Workspace } from "../keep/workspace";
import type { Commands, Match, PlayedMove } from "../protocol";
import { Board } from "./board";
import { GameMenu } from "./game-menu";
import { Task } from "./task";

type History = Commands["play"][0];

const MOST_BUTTONS = 40;
const BY_NAME = new Intl.Collator("en", { numeric: true });
const TONES = { won: "good", lost: "bad", drawn: "" } as const;

function logEntry({ by, name, position }: PlayedMove): HTMLElement {
  const target = name === position ? [] : [element("code", "note", position)];
  return element("li", "", element("b", "", by === "you" ? "You" : "Computer"), " ", element("span", "", name), " ", ...target);
}

function situation({ played, position }: Match): (Node | string)[] {
  const last = played.at(-1);
  const reply = last?.by === "computer" && last.name !== last.position ? `The computer chose “${last.name}”. ` : "";
  return [`${reply}The position is `, element("code", "", position), "."];
}

export class PlayView {
  private readonly startButton = byId("new-game", HTMLButtonElement);
  private readonly task = new Task("play", this.startButton);
  private readonly position = byId("position", HTMLInputElement);
  private readonly misere = byId("play-misere", HTMLInputElement);
  private readonly computerStarts = byId("computer-starts", HTMLInputElement);
  private readonly answer = byId("answer", HTMLInputElement);
  private readonly moves = byId("moves", HTMLElement);
  private readonly errors = byId("play-errors", HTMLElement);
  private readonly hint = byId("hint-text", HTMLElement);
  private readonly area = byId("match", HTMLElement);
  /** A match keeps the rules that it started with, whatever is typed meanwhile. */
  private shown: { history: History; match: Match; board: Board } | undefined;
  private isPositionTyped = false;
  private isStarted = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly catalogue: Catalogue,
    handout: Handout | null,
  ) {
    if (handout) {
      this.position.value = handout.setup.position;
      this.misere.checked = handout.setup.misere;
      this.computerStarts.checked = handout.setup.computerStarts;
      this.isPositionTyped = true;
    }
    const set = handout?.positions.map((position) => ({ name: position, heading: position, example: position, about: null }));
    const menu = byId("play-game", HTMLSelectElement);
    new GameMenu(menu, catalogue, (game, isByUser) => this.offer(game.example, game.heading, isByUser), set);
    catalogue.onChange(() => this.showRules());

    this.position.addEventListener("input", () => (this.isPositionTyped = true));
    for (const option of [this.misere, this.computerStarts]) option.addEventListener("change", () => this.start());
    onSubmit(this.startButton, () => this.start());
    onSubmit(byId("move", HTMLButtonElement), () => this.reply((answers) => [...answers, this.answer.value]));
    onClick("undo", () => this.reply((answers) => answers.slice(0, -1)));
    onClick("hint", () => this.hint.replaceChildren(...withCode(this.shown?.match.hint ?? "")));
    workspace.onChange(() => {
      if (!this.shown?.history.answers.length) this.isStarted = false;
      this.markIfStale();
    });
  }

  private markIfStale(): void {
    const isStale = this.shown !== undefined && !isSame(withImports(this.shown.history), this.workspace.project);
    byId("old-rules", HTMLElement).hidden = !isStale;
  }

  get setup(): Setup {
    return { position: this.position.value.trim(), misere: this.misere.checked, computerStarts: this.computerStarts.checked };
  }

  enter(): void {
    if (!this.isStarted) this.start();
  }

  start(): void {
    if (this.setup.position === "") return;
    this.clear();
    this.advance({ ...this.workspace.project, ...this.setup, answers: [] });
  }

  private clear(): void {
    this.task.forget();
    this.isStarted = true;
    this.shown = undefined;
    this.area.hidden = true;
    this.errors.replaceChildren();
    this.showRules();
  }

  private showRules(): void {
    const rules = this.catalogue.rulesOf(this.position.value).join(" ");
    byId("rules", HTMLElement).replaceChildren(...withCode(rules));
    byId("rules", HTMLElement).hidden = rules === "";
  }

  private offer(example: string | null, heading: string, isByUser: boolean): void {
    if (this.isPositionTyped && !isByUser) return;
    this.isPositionTyped = false;
    this.position.value = example ?? heading;
    this.clear();
    if (example === null) this.task.say(`Fill in the position \`${heading}\`, and press New game.`);
    else if (byId("play-view", HTMLElement).hidden) this.isStarted = false;
    else this.start();
  }

  private reply(change: (answers: string[]) => string[]): void {
    if (this.shown) this.advance({ ...this.shown.history, answers: change(this.shown.history.answers) });
  }

  /** If the checker refuses the last answer, the match stays as it was. */
  private advance(history: History): void {
    this.task.say("Thinking…", "busy");
    void this.task.run(
      async (checker) => this.show(history, await checker.ask("play", history)),
      (notes) => {
        this.errors.replaceChildren(...notes);
        if (this.shown && notes.length > 0) this.announce(this.shown.match);
      },
    );
  }

  private show(history: History, match: Match): void {
    const focused = document.activeElement;
    const hadFocus = this.area.contains(focused);
    const board = new Board(byId("board", HTMLElement), match.svg, {
      play: (move): void => this.play(move),
      narrow: (moves, smallest): void => this.listMoves(moves, smallest),
    });
    this.shown = { history, match, board };
    this.markIfStale();
    this.announce(match);
    this.listMoves(null, undefined);
    this.errors.replaceChildren();
    this.hint.replaceChildren();
    this.answer.value = "";
    this.area.hidden = false;
    byId("last-move", HTMLElement).replaceChildren(...situation(match));
    byId("played", HTMLElement).replaceChildren(...match.played.map(logEntry));
    byId("turn", HTMLElement).hidden = match.moves.length === 0;
    byId("undo", HTMLButtonElement).disabled = history.answers.length === 0;
    for (const id of ["answer", "move", "hint"]) byId(id, HTMLElement).hidden = match.result !== null;

    const isFocusLost = hadFocus && !(focused?.isConnected && focused.matches(":enabled:not([hidden])"));
    if (isFocusLost) (this.moves.querySelector("button") ?? this.task.status).focus({ preventScroll: true });
  }

  private announce({ message, result }: Match): void {
    this.task.say(message, result === null ? "" : TONES[result]);
  }

  private play(move: number): void {
    const target = this.shown?.match.moves[move];
    if (target) this.reply((answers) => [...answers, target.position]);
  }

  /** `fitting` are the moves that the pieces chosen on the board leave open, or null for all. */
  private listMoves(fitting: number[] | null, smallest: number | undefined, most: number = MOST_BUTTONS): void {
    if (!this.shown) return;
    const { match, board } = this.shown;
    const nameOf = (move: number): string => match.moves[move]?.name ?? "";
    const listed = (fitting ?? [...match.moves.keys()]).toSorted((one, other) => BY_NAME.compare(nameOf(one), nameOf(other)));
    this.moves.replaceChildren(...listed.slice(0, most).map((move) => this.moveButton(move, match, board)));
    if (listed.length > most) {
      const showAll = (): void => {
        this.listMoves(fitting, smallest, Infinity);
        this.moves.querySelectorAll("button")[most]?.focus();
      };
      this.moves.append(button("link", `Show all ${listed.length}`, showAll));
    }
    if (fitting) this.moves.append(button("link", "Choose again", () => board.clearChoice()));

    const again = smallest === undefined ? "choose it below" : `the same one again for “${nameOf(smallest)}”`;
    const invitation = board.hasPieces && match.result === null ? "Click a piece to move." : "";
    byId("board-help", HTMLElement).textContent = fitting ? `Click another piece of your move, or ${again}.` : invitation;
  }

  private moveButton(move: number, match: Match, board: Board): HTMLElement {
    const { name = "", position = "" } = match.moves[move] ?? {};
    const made = button("", name, () => this.play(move));
    made.title = position;
    for (const event of ["pointerenter", "focus"]) made.addEventListener(event, () => board.preview(move));
    for (const event of ["pointerleave", "blur"]) made.addEventListener(event, () => board.preview(undefined));
    return made;
  }
}
