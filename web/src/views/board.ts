/** Turns clicks on a picture into moves. All it knows is which pieces each move touches. */

import { markup } from "../dom";

export interface BoardListener {
  play: (move: number) => void;
  /** The moves that fit the chosen pieces, or null if none is chosen. `smallest` is what one more click would play. */
  narrow: (moves: number[] | null, smallest: number | undefined) => void;
}

export class Board {
  private readonly movesOf = new Map<Element, number[]>();
  private readonly piecesOf = new Map<number, Element[]>();
  /** The moves that are the smallest of some piece, as a bite of Chomp is of its corner. */
  private readonly pointable = new Set<number | undefined>();
  private chosen: Element[] = [];

  constructor(
    frame: HTMLElement,
    svg: string,
    private readonly listener: BoardListener,
  ) {
    frame.replaceChildren(markup(svg));
    for (const piece of frame.querySelectorAll<SVGElement>("[data-moves]")) {
      const moves = (piece.dataset.moves?.match(/\d+/g) ?? []).map(Number);
      this.movesOf.set(piece, moves);
      for (const move of moves) {
        if (!this.piecesOf.has(move)) this.piecesOf.set(move, []);
        this.piecesOf.get(move)?.push(piece);
      }
      piece.addEventListener("click", () => this.click(piece));
      piece.addEventListener("pointerenter", () => this.preview(this.smallest(this.fitting(this.choiceWith(piece)))));
      piece.addEventListener("pointerleave", () => this.preview(undefined));
    }
    for (const moves of this.movesOf.values()) this.pointable.add(this.smallest(moves));
  }

  get hasPieces(): boolean {
    return this.movesOf.size > 0;
  }

  preview(move: number | undefined): void {
    this.mark("previewed", move === undefined ? [] : (this.piecesOf.get(move) ?? []));
  }

  clearChoice(): void {
    this.chosen = [];
    this.mark("chosen", []);
    this.listener.narrow(null, undefined);
  }

  private click(piece: Element): void {
    const isSecondClick = this.chosen.includes(piece);
    this.chosen = this.choiceWith(piece);
    const moves = this.fitting(this.chosen);
    const smallest = this.smallest(moves);
    // One click is enough if each of the other moves has a piece of its own to click.
    const isSettled = moves.length === 1 || isSecondClick || moves.every((move) => this.pointable.has(move));
    if (isSettled && smallest !== undefined) {
      this.clearChoice();
      this.listener.play(smallest);
    } else if (isSecondClick) {
      this.clearChoice();
    } else {
      this.mark("chosen", this.chosen);
      this.listener.narrow(moves, smallest);
    }
  }

  /** A piece that shares no move with the chosen ones starts a new choice. */
  private choiceWith(piece: Element): Element[] {
    const together = [...this.chosen, piece];
    return this.fitting(together).length > 0 ? together : [piece];
  }

  private fitting(pieces: Element[]): number[] {
    const [first = [], ...rest] = pieces.map((piece) => new Set(this.movesOf.get(piece)));
    return [...first].filter((move) => rest.every((moves) => moves.has(move)));
  }

  /** The move that touches the fewest pieces, unless there is a tie. */
  private smallest(moves: number[]): number | undefined {
    const size = (move: number): number => this.piecesOf.get(move)?.length ?? 0;
    const [least, next] = moves.toSorted((one, other) => size(one) - size(other));
    return least !== undefined && next !== undefined && size(least) === size(next) ? undefined : least;
  }

  private mark(className: string, pieces: Element[]): void {
    const marked = new Set(pieces);
    for (const piece of this.movesOf.keys()) piece.classList.toggle(className, marked.has(piece));
  }
}
