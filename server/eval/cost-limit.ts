import { sum } from "./statistics.ts";

/** What one `eval run` has spent, beside its limit. */
export class CostLimit {
  readonly #limitUsd: number;
  readonly #spent = new Map<unknown, number>();
  readonly #finished = new Map<string, number[]>();
  readonly #running: string[] = [];

  constructor(limitUsd = Infinity) {
    this.#limitUsd = limitUsd;
  }

  get spentUsd(): number {
    return sum([...this.#spent.values()]);
  }

  get isReached(): boolean {
    return this.spentUsd >= this.#limitUsd;
  }

  /** Sets the running total of one review or judgement. */
  record(spender: unknown, usd: number): void {
    this.#spent.set(spender, usd);
  }

  /** Notes what a finished task of this kind has cost, in this run or an earlier one. */
  expect(kind: string, usd: number): void {
    this.#finished.set(kind, [...(this.#finished.get(kind) ?? []), usd]);
  }

  /**
   * Whether one more task of this kind is likely to finish within the limit, beside those that are
   * running. One that is cut short is paid for and measures nothing.
   */
  hasRoomFor(kind: string): boolean {
    if (this.#limitUsd === Infinity) return true;

    // Until one of a kind has ended, only the whole remainder is sure to be enough.
    const expected = [...this.#running, kind].map((name) => {
      const costs = this.#finished.get(name);
      return costs ? sum(costs) / costs.length : this.#running.length * this.#limitUsd;
    });
    return !this.isReached && this.spentUsd + sum(expected) <= this.#limitUsd;
  }

  /** Returns a function to call when the task has ended. */
  start(kind: string): () => void {
    this.#running.push(kind);
    return () => this.#running.splice(this.#running.indexOf(kind), 1);
  }
}
