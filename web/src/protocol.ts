/** What the page asks of the checker, and what it gets. `src/browser/` is the other side. */

/** The texts of the open files, by their names. An `import:` is looked up here. */
export type Files = Record<string, string>;

export interface Project {
  files: Files;
  /** The file that is checked, and whose games an expression may name. */
  main: string;
}

export interface Place {
  /** From 1. */
  line: number;
  /** From 1, in Unicode code points. */
  column: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  /** The fix. */
  help: string | null;
  /** One of the project's files, or another name for an expression that was typed. */
  file: string | null;
  start: Place | null;
  end: Place | null;
  /** All of it as the terminal prints it, with the line marked. */
  text: string;
}

export interface Word {
  name: string;
  about: string;
}

export interface GameOnOffer {
  name: string;
  /** As it is declared, such as `take(n)`. */
  heading: string;
  /** Its rules, in words. */
  about: string | null;
  /** A position to start from, if one is known. */
  example: string | null;
}

export type Verdict = "proved" | "tested" | "refuted" | "inconclusive" | "error";

/** The `html` and `svg` strings are made by the checker, which escapes all text. `src/render/report.css` styles them. */
export type Progress =
  | { event: "started"; jobs: string[]; warnings: Diagnostic[] }
  | { event: "lemma"; name: string; verdict: Verdict; isAsExpected: boolean; html: string }
  | { event: "table"; name: string; html: string };

export interface PlayedMove {
  by: "you" | "computer";
  name: string;
  position: string;
}

export interface Match {
  position: string;
  /** Each piece that a move touches has `data-moves`: indices into `moves`, with spaces between them. */
  svg: string;
  /** The user's moves. Empty once the game is over, or if there are too many to list. */
  moves: { name: string; position: string }[];
  played: PlayedMove[];
  result: "won" | "lost" | "drawn" | null;
  /** Whose move it is, or who won and where the game was lost. */
  message: string;
  hint: string;
}

/** For each command, what goes with it and what comes back. */
export interface Commands {
  vocabulary: [object, { keys: Word[]; functions: Word[]; games: GameOnOffer[] }];
  /** The bytes of a file, read as the terminal reads them. */
  decode: [{ name: string; bytes: number[] }, { text: string; warnings: Diagnostic[] }];
  diagnose: [Project, { diagnostics: Diagnostic[]; games: GameOnOffer[] }];
  /** Reports `Progress` as it goes. */
  check: [Project & { effort: number }, { summary: string; isAsExpected: boolean }];
  table: [Project & { expression: string }, { html: string; csv: string; latex: string; svg: string | null }];
  key: [Project & { position: string; misere: boolean }, { html: string; latex: string; svg: string }];
  graph: [Project & { position: string; misere: boolean; blank: boolean }, { svg: string; latex: string }];
  period: [Project & { expression: string }, { text: string }];
  /** `lemma` is a lemma file that stands alone. `extended` is the main file with that lemma added, if it can be. */
  guess: [Project & { expression: string }, { text: string; lemma: string | null; extended: string | null }];
  /** Replays the user's `answers`, each a `position` of `moves` or as typed. To undo, leave out the last. */
  play: [Project & { position: string; misere: boolean; computerStarts: boolean; answers: string[] }, Match];
  /** One file with the games of this position and what they need, and no lemma, table or comment. */
  handout: [Project & { positions: string[] }, { text: string }];
}

export type Request<C extends keyof Commands> = { command: C } & Commands[C][0];

/** Any number of `Progress` events come first, and then one of the others. */
export type Reply<C extends keyof Commands> =
  | Progress
  | { event: "done"; result: Commands[C][1] }
  | { event: "failed"; errors: Diagnostic[] };
