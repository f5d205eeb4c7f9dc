import type { History } from "#server/history/history.ts";
import type { ReviewEvent } from "#server/schema/event.ts";
import type { WholeFile } from "#server/schema/target.ts";
import { messageOf } from "#server/user-error.ts";

type Beginning = Parameters<History["begin"]>[0];

const WRITE_INTERVAL_MS = 100;

/**
 * Writes one review to history as it runs. A failure never reaches the review: writing pauses,
 * and all that is still unwritten is tried once more at the end.
 */
export class Recorder {
  /** Resolves after the first write, to the cause if it failed. */
  readonly begun: Promise<string | undefined>;

  readonly #history: () => Promise<History>;
  readonly #beginning: Beginning;
  #hasRow = false;
  #pending: ReviewEvent[] = [];
  #files: WholeFile[] = [];
  #writing: Promise<void>;
  #timer?: NodeJS.Timeout;
  #failure?: string;

  constructor(history: () => Promise<History>, beginning: Beginning) {
    this.#history = history;
    this.#beginning = beginning;
    this.#writing = this.#write();
    this.begun = this.#writing.then(() => this.#failure);
  }

  add(event: ReviewEvent): void {
    this.#pending.push(event);
    if (!this.#failure) this.#timer ??= setTimeout(() => this.#enqueue(), WRITE_INTERVAL_MS);
  }

  /** They are written with the next events. */
  addFiles(files: WholeFile[]): void {
    this.#files = files;
  }

  /** Resolves to the cause if the review could not be stored whole. */
  async finish(): Promise<string | undefined> {
    clearTimeout(this.#timer);
    await this.#writing;
    await this.#write();

    return this.#failure;
  }

  /** The write ahead of this one may fail. Each further try could wait as long for a lock. */
  #enqueue(): void {
    this.#timer = undefined;
    this.#writing = this.#writing.then(() => (this.#failure ? undefined : this.#write()));
  }

  async #write(): Promise<void> {
    const events = this.#pending.splice(0);

    try {
      const history = await this.#history();
      if (!this.#hasRow) await history.begin(this.#beginning);
      this.#hasRow = true;

      const files = this.#files;
      if (files.length > 0) await history.addFiles(this.#beginning.id, files);
      if (this.#files === files) this.#files = [];

      if (events.length > 0) await history.append(this.#beginning.id, events);
      this.#failure = undefined;
    } catch (error) {
      this.#pending = [...events, ...this.#pending];
      this.#failure = messageOf(error);
    }
  }
}
