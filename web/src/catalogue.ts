/** The names that the checker knows, for completion and for the menus of games. */

import { askAside } from "./checker/checker";
import type { GameOnOffer, Word } from "./protocol";

export class Catalogue {
  keys: Word[] = [];
  functions: Word[] = [];
  libraryGames: GameOnOffer[] = [];
  /** Those of the main file and its imports. */
  ownGames: GameOnOffer[] = [];
  private readonly listeners: (() => void)[] = [];

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  async load(): Promise<void> {
    ({ keys: this.keys, functions: this.functions, games: this.libraryGames } = await askAside("vocabulary", {}));
    for (const listener of this.listeners) listener();
  }

  /** The rules of the games that a position names. */
  rulesOf(position: string): string[] {
    const games = [...this.ownGames, ...this.libraryGames];
    const names = new Set(position.match(/[\p{L}\d_]+(?=\s*\()/gu));
    return [...names].flatMap((name) => games.find((game) => game.name === name)?.about ?? []);
  }

  setOwnGames(games: GameOnOffer[]): void {
    if (JSON.stringify(games) === JSON.stringify(this.ownGames)) return;
    this.ownGames = games;
    for (const listener of this.listeners) listener();
  }
}
