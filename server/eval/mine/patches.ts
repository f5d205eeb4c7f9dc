// What commits changed, read from git in batches.

import DataLoader from "dataloader";
import { parsePatch, type StructuredPatch } from "diff";
import { LRUCache } from "lru-cache";
import type { Git } from "#server/pipeline/target/git/git.ts";
import type { Commit } from "./log.ts";
import { essenceOf, isSource } from "./source.ts";

export interface Line {
  path: string;
  number: number;
  text: string;
  essence: string;
  /** Added or removed, as opposed to context. */
  isChanged: boolean;
}

/** Both sides of one hunk. They have different paths if the file was renamed. */
export interface Hunk {
  before: Line[];
  after: Line[];
}

export interface Patch {
  /** Of source files only. */
  hunks: Hunk[];
  sourceFiles: number;
  /** Lines added and removed in source files. */
  sourceLines: number;
  /** The same in all files. */
  lines: number;
}

export type ReadPatch = (commit: Commit) => Promise<Patch>;

const COMMITS_PER_BATCH = 100;
const CACHED_LINES = 500_000;
const SUBMODULE = /^(index|new|deleted) .* 160000$/m;

/** Compares each commit with its first parent. */
export function createPatchReader(git: Git): ReadPatch {
  const cache = new LRUCache<Commit, Patch>({
    maxSize: CACHED_LINES,
    sizeCalculation: ({ sourceLines }) => sourceLines + 10,
  });
  const loader = new DataLoader<Commit, Patch>((commits) => readPatches(git, commits), {
    cache: false,
    maxBatchSize: COMMITS_PER_BATCH,
  });

  return async (commit) => {
    const patch = cache.get(commit) ?? (await loader.load(commit));
    cache.set(commit, patch);
    return patch;
  };
}

async function readPatches(git: Git, commits: readonly Commit[]): Promise<Patch[]> {
  const pairs = new Set(commits.map(({ oid, parents }) => `${oid} ${parents[0] ?? ""}`.trim()));
  const output = await git
    .with({ input: `${[...pairs].join("\n")}\n`, settings: ["core.bigFileThreshold=1m"] })
    .text(["diff-tree", "--stdin", "--always", "--root", "-p", "-M", "--no-prefix"]);

  // No line of a patch can be a bare hash.
  const texts = new Map(
    output.split(/\n(?=[\da-f]{40,}(?:\n|$))/).map((text) => [text.split("\n", 1)[0], text]),
  );
  return commits.map(({ oid }) => toPatch(texts.get(oid) ?? ""));
}

function toPatch(text: string): Patch {
  // The headers that git adds are not needed, and with no prefix they cannot always be parsed.
  const files = text.split("\ndiff --git ").flatMap((file) => {
    const start = file.indexOf("\n--- ");
    if (start < 0 || SUBMODULE.test(file.slice(0, start))) return [];

    // The parser would trim a name that ends in a space.
    return /^\n--- .* \t\n/.test(file.slice(start)) ? [] : parsePatch(`${file.slice(start + 1)}\n`);
  });
  const sources = files.filter((file) => isSource(pathsOf(file).after) && hasUtf8Names(file));

  return {
    hunks: sources.flatMap(hunksOf),
    sourceFiles: sources.length,
    sourceLines: countChanged(sources),
    lines: countChanged(files),
  };
}

/** Any other name cannot be given back to git. */
function hasUtf8Names({ oldFileName, newFileName }: StructuredPatch): boolean {
  return !`${oldFileName}${newFileName}`.includes("\ufffd");
}

function countChanged(files: StructuredPatch[]): number {
  const lines = files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
  return lines.filter((line) => /^[+-]/.test(line)).length;
}

function pathsOf({ oldFileName = "", newFileName = "" }: StructuredPatch): {
  before: string;
  after: string;
} {
  return { before: oldFileName, after: newFileName === "/dev/null" ? oldFileName : newFileName };
}

function hunksOf(file: StructuredPatch): Hunk[] {
  const paths = pathsOf(file);

  return file.hunks.map(({ oldStart, newStart, lines }) => {
    const side = (sign: string, path: string, start: number): Line[] =>
      lines
        .filter((line) => line[0] === sign || line[0] === " ")
        .map((line, index) => {
          const text = line.slice(1).replace(/\r$/, "");
          const essence = essenceOf(text, path);
          return { path, number: start + index, text, essence, isChanged: line[0] === sign };
        });

    return { before: side("-", paths.before, oldStart), after: side("+", paths.after, newStart) };
  });
}

export function essenceOfAll(lines: Line[]): string {
  return lines.map(({ essence }) => essence).join("");
}

/** False if it changes only layout or comments. */
export function changesCode({ before, after }: Hunk): boolean {
  return essenceOfAll(before) !== essenceOfAll(after);
}
