/** What one copy of the page holds beside its code. */

export interface Example {
  name: string;
  title: string;
  group: string;
  text: string;
}

export interface Setup {
  position: string;
  misere: boolean;
  computerStarts: boolean;
}

export interface Handout {
  /** Keeps a student's text apart from that of other copies in the same browser. */
  id: string;
  games: string;
  positions: string[];
  setup: Setup;
}

export interface Contents {
  /** The page opens on the first. */
  examples: Example[];
  /** Only in a copy for students. */
  handout: Handout | null;
}
