// Where the findings of earlier reviews are in today's code, and which may be a finding of today.

import { compareWording, gapBetween } from "#server/pipeline/match/similarity.ts";
import type { Target } from "#server/pipeline/target/target.ts";
import type { Finding, Location } from "#server/schema/finding.ts";
import type { PastFinding } from "#server/schema/memory.ts";
import type { Anchors } from "./anchors.ts";

export interface Placed<Past extends PastFinding = PastFinding> {
  past: Past;
  /** Its file under today's name, and its lines where they are now if they are unchanged. */
  path?: string;
  location?: Location;
  codeUnchanged: boolean;
}

export interface Candidate<Past extends PastFinding = PastFinding> {
  placed: Placed<Past>;
  score: number;
  /** False where the words or the place leave doubt. */
  isClear: boolean;
}

/** Beyond this many lines, the same words are the same mistake made again. */
const NEAR_LINES = 40;

/** How many neighbours on each side a finding is compared with, so that the cost stays linear. */
const NEIGHBOURS = 10;

export class PastLocator {
  readonly #anchors: Anchors;
  readonly #renamed: Map<string | undefined, string>;

  constructor({ material }: Target, anchors: Anchors) {
    this.#anchors = anchors;
    this.#renamed = new Map(
      material.changes.flatMap(({ path, previousPath }) =>
        previousPath ? [[previousPath, path]] : [],
      ),
    );
  }

  pathOf({ path }: PastFinding): string | undefined {
    return this.#renamed.get(path) ?? path;
  }

  async place<Past extends PastFinding>(past: Past): Promise<Placed<Past>> {
    const path = this.pathOf(past);
    const found = await this.#anchors.find({ ...past, path });

    return { past, path, location: (found ?? past).location, codeUnchanged: found !== undefined };
  }

  /**
   * Places it if it is in one of these files, or if its code has left its own file for one of them.
   * Its own file is read only then, since a repository may have hundreds of such findings.
   */
  async placeAmong<Past extends PastFinding>(
    past: Past,
    paths: Set<string | undefined>,
  ): Promise<Placed<Past> | undefined> {
    const own = paths.has(this.pathOf(past)) ? await this.place(past) : undefined;
    if (own?.codeUnchanged || past.path === undefined) return own;

    for (const path of paths) {
      const found = path && (await this.#anchors.find({ ...past, path }));
      if (!found) continue;

      const isCopy = (await this.place(past)).codeUnchanged;
      return isCopy ? undefined : { past, path, location: found.location, codeUnchanged: true };
    }
    return own;
  }

  /** As `placeAmong`, but if its file is gone, its lines count as changed code in any other block. */
  async follow<Past extends PastFinding>(
    past: Past,
    paths: Set<string | undefined>,
  ): Promise<Placed<Past> | undefined> {
    const placed = await this.placeAmong(past, paths);
    if (placed || !past.path || (await this.#anchors.fileHash(past))) return placed;

    for (const path of paths) {
      const found = await this.#anchors.find({ ...past, path, surroundings: undefined });
      if (found) return { past, path, location: found.location, codeUnchanged: false };
    }
    return undefined;
  }
}

/** Past findings, looked up by the place of a finding of today. */
export class PastIndex<Past extends PastFinding> {
  readonly #byPath: Map<string | undefined, Placed<Past>[]>;
  readonly #byTitle: Map<string, Placed<Past>[]>;

  constructor(all: Placed<Past>[]) {
    const sorted = all.toSorted((a, b) => lineOf(a) - lineOf(b));
    this.#byPath = Map.groupBy(sorted, ({ path }) => path);
    this.#byTitle = Map.groupBy(all, ({ path, past }) => `${path}\n${past.summary}`);
  }

  /** Those that may be the defect which these findings, the first of them leading, describe. */
  candidates(findings: [Finding, ...Finding[]]): Candidate<Past>[] {
    const nearby = new Set(findings.flatMap((finding) => this.#near(finding)));

    return [...nearby].flatMap((placed) => {
      const compared = findings.flatMap((finding) => compare(finding, placed) ?? []);
      return (
        compared.sort((a, b) => Number(b.isClear) - Number(a.isClear) || b.score - a.score)[0] ?? []
      );
    });
  }

  #near(finding: Finding): Placed<Past>[] {
    const inFile = this.#byPath.get(finding.path) ?? [];
    const position = firstAtOrAfter(inFile, lineOf(finding));

    return [
      ...inFile.slice(Math.max(0, position - NEIGHBOURS), position + NEIGHBOURS),
      ...inFile.slice(0, NEIGHBOURS).filter(({ location }) => !location),
      ...(this.#byTitle.get(`${finding.path}\n${finding.summary}`)?.slice(0, NEIGHBOURS) ?? []),
    ];
  }
}

/** Only a finding on the very lines of an earlier one is clearly the same; beside them is doubt. */
function compare<Past extends PastFinding>(
  finding: Finding,
  placed: Placed<Past>,
): Candidate<Past> | undefined {
  if (finding.path !== placed.path) return undefined;

  const lines = placed.codeUnchanged ? placed.location : undefined;
  const gap = lines ? gapTo(lines, finding) : 0;
  if (gap > NEAR_LINES) return undefined;

  const { score, verdict } = compareWording(finding, placed.past);
  if (verdict === "different") return undefined;

  return { placed, score, isClear: verdict === "same" && gap === 0 };
}

/** Lines that cannot be compared count as near. */
function gapTo(lines: Location, { location, unlocated }: Finding): number {
  const isComparable = location && !unlocated && location.side === lines.side;
  return isComparable ? gapBetween(lines, location) : NEAR_LINES;
}

function lineOf({ location }: { location?: Location }): number {
  return location?.startLine ?? 0;
}

function firstAtOrAfter(sorted: { location?: Location }[], line: number): number {
  let [low, high] = [0, sorted.length];

  while (low < high) {
    const middle = (low + high) >> 1;
    if (lineOf(sorted[middle] ?? {}) < line) low = middle + 1;
    else high = middle;
  }
  return low;
}
