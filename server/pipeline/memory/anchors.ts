// An anchor is a hash of the code that a finding cites. A later review finds that code by it.

import { hash } from "node:crypto";
import type { Target } from "#server/pipeline/target/target.ts";
import type { Finding, Location, Surroundings } from "#server/schema/finding.ts";
import { enclosingLines } from "./blocks.ts";

export type Anchored = Pick<Finding, "anchor" | "surroundings">;
type Citation = Pick<Finding, "path" | "location" | "unlocated">;

/** The line count of an anchor for a whole file, or for the whole target if no file is cited. */
const WHOLE = 0;

const LINES_ABOVE = 3;

/** Languages in which indentation alone decides what a line belongs to. */
const INDENTATION_MATTERS =
  /(\.(py[iwx]?|bzl|star|ya?ml|l?hs|elm|fsx?|nim|coffee|sass|pug|haml|slim|gd|scala|mk)|Makefile)$/i;

export class Anchors {
  readonly #target: Target;
  readonly #files = new Map<string, Promise<SourceFile | undefined>>();

  constructor(target: Target) {
    this.#target = target;
  }

  async of(finding: Citation): Promise<Anchored> {
    const file = await this.#read(finding);
    if (!file) return { anchor: anchorOf(WHOLE, [this.#target.summary.fingerprint ?? ""]) };

    return (
      (!finding.unlocated && finding.location && file.anchorAt(finding.location)) || file.whole
    );
  }

  /** The finding with an anchor at each of its places. */
  async anchored<Found extends Finding>(finding: Found): Promise<Found> {
    const anchor = async <At extends Citation>(place: At): Promise<At> => {
      const { anchor, surroundings } = await this.of(place);
      return { ...place, anchor, surroundings };
    };

    const alsoAt = finding.alsoAt && (await Promise.all(finding.alsoAt.map(anchor)));
    return { ...(await anchor(finding)), alsoAt, fileHash: await this.fileHash(finding) };
  }

  async fileHash(finding: Citation): Promise<string | undefined> {
    return (await this.#read(finding))?.whole.anchor;
  }

  /** Where a finding's code is now, if it is unchanged. An unchanged whole has no location. */
  async find(finding: Citation & Anchored): Promise<{ location?: Location } | undefined> {
    const { anchor } = finding;
    if (anchor === undefined) return undefined;

    if (lineCountOf(anchor) === WHOLE) {
      const now = await this.of({ ...finding, unlocated: true });
      return isSameCode(finding, now) ? {} : undefined;
    }

    const location = (await this.#read(finding))?.find({ ...finding, anchor });
    return location && { location };
  }

  /** Whether the target holds what a finding from elsewhere cites, as far as that can be told. */
  async hasCitedCode(finding: Citation & Anchored): Promise<boolean> {
    if (finding.path === undefined) return true;
    return Boolean(await (finding.anchor ? this.find(finding) : this.#read(finding)));
  }

  async #read({ path, location }: Citation): Promise<SourceFile | undefined> {
    if (!path) return undefined;

    const side = location?.side ?? "working";
    const key = `${side} ${path}`;
    const file =
      this.#files.get(key) ??
      this.#target.workspace
        .readText(path, side)
        .then((text) => (text === undefined ? undefined : new SourceFile(path, text)));

    this.#files.set(key, file);
    return file;
  }
}

/** Where a place's lines stand in a version of its file. Undefined if they have changed. */
export function findLines(place: Citation & Anchored, text: string): Location | undefined {
  const { path = "", anchor, location } = place;
  if (anchor === undefined || lineCountOf(anchor) === WHOLE) return location;

  return new SourceFile(path, text).find({ ...place, anchor });
}

/** An earlier anchor that came without its surroundings goes by its lines alone. */
export function isSameCode({ anchor, surroundings }: Anchored, later: Anchored): boolean {
  const isInSameBlocks = `${surroundings?.blocks}` === `${later.surroundings?.blocks}`;
  return anchor === later.anchor && (!surroundings || isInSameBlocks);
}

/** One file, with indexes that are built on first use. Lines are counted from 0 in here. */
class SourceFile {
  readonly whole: Anchored;

  /** Trimmed: the width of the indentation and the line endings are no part of the code. */
  readonly #lines: string[];
  readonly #parents: (number | undefined)[];
  readonly #indentationMatters: boolean;
  readonly #startsByAnchor = new Map<number, Map<string, number[]>>();
  readonly #startsByBlocks = new Map<string, number[]>();
  readonly #above = new Map<number, string>();

  constructor(path: string, text: string) {
    const lines = text.split("\n");
    this.#lines = lines.map((line) => line.trim());
    this.#parents = enclosingLines(lines);
    this.#indentationMatters = INDENTATION_MATTERS.test(path);

    const blocks = this.#indentationMatters ? [digest(this.#depths(0, lines.length), 8)] : [];
    const surroundings = { blocks, above: "", copies: 1 };
    this.whole = { anchor: anchorOf(WHOLE, this.#lines), surroundings };
  }

  /** Undefined for lines that are blank or past the end. */
  anchorAt({ startLine, endLine = startLine }: Location): Anchored | undefined {
    const start = startLine - 1;
    const cited = this.#lines.slice(start, endLine);
    if (!cited.some(Boolean)) return undefined;

    const anchor = anchorOf(cited.length, cited);
    const blocks = this.#blocks(start, cited.length);
    const copies = this.#starts(anchor, blocks).length;

    return { anchor, surroundings: { blocks, above: this.#hashAbove(start), copies } };
  }

  /** Of several copies, the one with the same lines above it, else the nearest to where it was. */
  find(cited: {
    anchor: string;
    surroundings?: Surroundings;
    location?: Location;
  }): Location | undefined {
    const { anchor, surroundings, location } = cited;
    const starts = this.#starts(anchor, surroundings?.blocks);
    const followers = starts.filter((start) => this.#hashAbove(start) === surroundings?.above);

    // Where a copy has come or gone, another must not stand in for the cited one.
    const hasOtherCopies = starts.length !== (surroundings?.copies ?? starts.length);
    const candidates = followers.length > 0 || hasOtherCopies ? followers : starts;
    if (candidates.length === 0) return undefined;

    const distance = (start: number): number => Math.abs(start + 1 - (location?.startLine ?? 0));
    const start = candidates.reduce((best, one) => (distance(one) < distance(best) ? one : best));
    const count = lineCountOf(anchor);

    return { ...location, startLine: start + 1, endLine: count > 1 ? start + count : undefined };
  }

  /** Where the anchored lines stand in those blocks. Code may gain a block around it, as a `try`. */
  #starts(anchor: string, blocks: string[] | undefined): number[] {
    const count = lineCountOf(anchor);
    const all = cached(this.#startsByAnchor, count, () => this.#index(count)).get(anchor) ?? [];
    if (!blocks || all.length === 0) return all;

    return cached(this.#startsByBlocks, `${anchor} ${blocks}`, () => {
      const kept = all.filter((start) => isSubsequence(blocks, this.#blocks(start, count)));
      const exact = kept.filter((start) => this.#blocks(start, count).length === blocks.length);
      return exact.length > 0 || this.#indentationMatters ? exact : kept;
    });
  }

  #index(count: number): Map<string, number[]> {
    const starts = Array.from({ length: Math.max(0, this.#lines.length - count + 1) }, (_, i) => i);
    return Map.groupBy(starts, (start) => anchorOf(count, this.#lines.slice(start, start + count)));
  }

  #blocks(start: number, count: number): string[] {
    const first = start + Math.max(0, this.#lines.slice(start, start + count).findIndex(Boolean));
    const headers = this.#ancestors(first).map((line) => this.#lines[line] ?? "");
    const shape = this.#indentationMatters ? [this.#depths(start, count)] : [];

    return [...shape, ...headers].map((text) => digest(text, 8));
  }

  #depths(start: number, count: number): string {
    const lines = this.#lines.slice(start, start + count);
    return lines.map((line, offset) => line && this.#ancestors(start + offset).length).join();
  }

  #ancestors(line: number): number[] {
    const parent = this.#parents[line];
    return parent === undefined ? [] : [parent, ...this.#ancestors(parent)];
  }

  #hashAbove(start: number): string {
    return cached(this.#above, start, () =>
      digest(this.#lines.slice(Math.max(0, start - LINES_ABOVE), start).join("\n"), 8),
    );
  }
}

function anchorOf(count: number, lines: string[]): string {
  return `${count}:${digest(lines.join("\n"), 16)}`;
}

function lineCountOf(anchor: string): number {
  return Number.parseInt(anchor, 10);
}

function digest(text: string, length: number): string {
  return hash("sha256", text).slice(0, length);
}

function isSubsequence(part: string[], whole: string[]): boolean {
  return whole.reduce((found, item) => found + Number(item === part[found]), 0) === part.length;
}

function cached<Key, Value>(cache: Map<Key, Value>, key: Key, compute: () => Value): Value {
  const value = cache.get(key) ?? compute();
  cache.set(key, value);
  return value;
}
