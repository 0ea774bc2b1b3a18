/** The tools of the Explore view: what each asks of the checker, and how its answer is shown. */

import type { Checker } from "../checker/checker";
import { button, download, element, markup } from "../dom";
import type { Commands, GameOnOffer, Project } from "../protocol";

export type Guess = Commands["guess"][1];

export interface Question {
  project: Project;
  subject: string;
  misere: boolean;
  blank: boolean;
  adopt: (guess: Guess) => void;
}

export interface Tool {
  name: string;
  subjectLabel: "Expression" | "Position";
  about: string;
  options: ("misere" | "blank")[];
  /** Something to start from, which the user then edits. */
  suggest: (game: GameOnOffer) => string;
  run: (checker: Checker, question: Question) => Promise<Node[]>;
}

function positionOf({ example, heading }: GameOnOffer): string {
  return example ?? heading;
}

/** The game with `n` in place of its last argument, unless that is a list, a set or a string. */
function inN(game: GameOnOffer): string | null {
  const lastArgument = /\w+(?=\)$)/;
  return lastArgument.test(positionOf(game)) ? positionOf(game).replace(lastArgument, "n") : null;
}

/** The values of a game of two numbers, or of one, or else of all that its position leads to. */
function valuesOver(game: GameOnOffer, rangeOfOne: string, rangeOfTwo: string): string {
  const [, first, second] = /\((\w+), *(\w+)\)$/.exec(game.heading) ?? [];
  const hasTwoNumbers = first && second && /^\w+\(\w+, *\w+\)$/.test(positionOf(game));
  if (hasTwoNumbers) return `grundy(${game.heading}) for ${first} in ${rangeOfTwo} for ${second} in ${rangeOfTwo}`;
  const family = inN(game);
  return family ? `grundy(${family}) for n in ${rangeOfOne}` : `grundy(G) for G in followers(${positionOf(game)})`;
}

/** Each entry is a format's name, a file's name, and its text if there is one. */
function saving(...files: [string, string, string | null][]): HTMLElement {
  const buttons = files.flatMap(([format, name, text]) => (text ? [button("", `Save ${format}`, () => download(name, text))] : []));
  return element("div", "row saving", ...buttons);
}

function figure(svg: string | null): Node[] {
  if (!svg) return [];
  const frame = element("div", "figure", markup(svg));
  frame.tabIndex = 0;
  return [frame];
}

export const TOOLS: [Tool, ...Tool[]] = [
  {
    name: "Table",
    subjectLabel: "Expression",
    about: "One variable gives a table and a plot. Two give a grid and a heat map.",
    options: [],
    suggest: (game) => valuesOver(game, "1..30", "1..5"),
    async run(checker, { project, subject }): Promise<Node[]> {
      const { html, csv, latex, svg } = await checker.ask("table", { ...project, expression: subject });
      const files = saving(["CSV", "table.csv", csv], ["LaTeX", "table.tex", latex], ["SVG", "plot.svg", svg]);
      return [files, ...figure(svg), markup(html)];
    },
  },
  {
    name: "Key",
    subjectLabel: "Position",
    about: "Who wins, by which moves, and why.",
    options: ["misere"],
    suggest: positionOf,
    async run(checker, { project, subject, misere }): Promise<Node[]> {
      const { html, latex, svg } = await checker.ask("key", { ...project, position: subject, misere });
      const files = saving(["LaTeX", "key.tex", latex], ["SVG", "position.svg", svg]);
      return [files, ...figure(svg), element("div", "key", markup(html))];
    },
  },
  {
    name: "Graph",
    subjectLabel: "Position",
    about: "Every position within reach, with its value.",
    options: ["misere", "blank"],
    suggest: positionOf,
    async run(checker, { project, subject, misere, blank }): Promise<Node[]> {
      const { svg, latex } = await checker.ask("graph", { ...project, position: subject, misere, blank });
      return [saving(["LaTeX", "graph.tex", latex], ["SVG", "graph.svg", svg]), ...figure(svg)];
    },
  },
  {
    name: "Period",
    subjectLabel: "Expression",
    about: "The period of an expression in n, with a proof where a theorem applies.",
    options: [],
    suggest: (game) => `grundy(${inN(game) ?? positionOf(game)})`,
    async run(checker, { project, subject }): Promise<Node[]> {
      const { text } = await checker.ask("period", { ...project, expression: subject });
      return [element("pre", "answer", text.trimEnd())];
    },
  },
  {
    name: "Guess",
    subjectLabel: "Expression",
    about: "The simplest formula that fits the values. A guess is no proof.",
    options: [],
    suggest: (game) => valuesOver(game, "0..", "0.."),
    async run(checker, { project, subject, adopt }): Promise<Node[]> {
      const guess = await checker.ask("guess", { ...project, expression: subject });
      const offer = guess.lemma === null ? [] : [button("primary", "Make it a lemma", () => adopt(guess))];
      return [element("pre", "answer", guess.text.trimEnd()), ...offer];
    },
  },
];
