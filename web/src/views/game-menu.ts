/** A menu of the games in the editor and in the library. */

import type { Catalogue } from "../catalogue";
import { element } from "../dom";
import type { GameOnOffer } from "../protocol";

export class GameMenu {
  private games: GameOnOffer[] = [];
  private first = "";

  /** `onChoice` also hears of a new first game, as when another file is opened. `set` replaces the file's games. */
  constructor(
    private readonly select: HTMLSelectElement,
    private readonly catalogue: Catalogue,
    private readonly onChoice: (game: GameOnOffer, isByUser: boolean) => void,
    private readonly set: GameOnOffer[] = [],
  ) {
    catalogue.onChange(() => this.fill());
    select.addEventListener("change", () => this.announce(true));
  }

  private fill(): void {
    const { ownGames, libraryGames } = this.catalogue;
    const isHidden = (game: GameOnOffer): boolean => ownGames.some(({ name }) => name === game.name);
    const groups: [string, GameOnOffer[]][] = [
      this.set.length > 0 ? ["Set for you", this.set] : ["In the editor", ownGames],
      ["Built in", libraryGames.filter((game) => game.example !== null && !isHidden(game))],
    ];
    const chosen = this.select.value;
    this.games = groups.flatMap(([, games]) => games);
    this.select.replaceChildren();
    for (const [label, games] of groups.filter(([, games]) => games.length > 0)) {
      const group = element("optgroup", "", ...games.map(({ name }) => new Option(name, name)));
      group.label = label;
      this.select.append(group);
    }

    const first = JSON.stringify(this.games[0] ?? null);
    if (first === this.first && this.games.some(({ name }) => name === chosen)) this.select.value = chosen;
    else this.announce(false);
    this.first = first;
  }

  private announce(isByUser: boolean): void {
    const game = this.games[this.select.selectedIndex];
    if (game) this.onChoice(game, isByUser);
  }
}
