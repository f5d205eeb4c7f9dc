// Turns a repository's past bugs into cases, by the SZZ method. It calls no model.

import { realpathSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import pLimit from "p-limit";
import type { ShadowContext } from "#server/pipeline/target/git/shadow.ts";
import { pathWithin } from "#server/pipeline/target/paths.ts";
import { countOf, shortId } from "#server/report/wording.ts";
import type { Case, Defect } from "#server/schema/evaluation.ts";
import { maskSecrets } from "#server/secrets/mask.ts";
import { UserError } from "#server/user-error.ts";
import { attribute } from "./bugs.ts";
import { findControls } from "./controls.ts";
import { type Commit, type Fix, findFixes } from "./log.ts";
import { type MinedRepository, openForMining } from "./repository.ts";

export interface MiningOptions {
  cwd: string;
  /** Only the fixes and the controls that touch one of these. */
  paths: string[];
  /** Only the fixes from this time on, in epoch milliseconds. */
  since?: number;
  /** The most cases, controls included. The newest fixes come first. */
  limit?: number;
  onProgress?(done: number, fixes: number): void;
}

const FIXES_AT_ONCE = 50;
/** From this many fixes on, an index of the paths that each commit changes saves more than it costs. */
const FIXES_WORTH_AN_INDEX = 200;

/** Each commit with a bug is followed by its control, so any part of the list has both kinds. */
export async function mineCases(options: MiningOptions, context: ShadowContext): Promise<Case[]> {
  const { since = 0, limit = Infinity } = options;
  const repository = await openForMining(options.cwd, context);
  const isInPaths = await commitsTouching(options, repository);

  const fixes = findFixes(repository.log);
  const wanted = fixes.filter(({ commit }) => commit.committedAt >= since && isInPaths(commit));
  const { defects, suspects } = await collectBugs(
    wanted,
    Math.ceil(limit / 2),
    repository,
    options,
  );
  if (defects.size === 0) throw noUsableFix(wanted, options);

  const blamed = new Set([...suspects, ...fixes.flatMap((fix) => fix.blamed)]);
  const isEligible = (commit: Commit): boolean => isInPaths(commit) && !blamed.has(commit);
  const controls = await findControls([...defects.keys()], { fixes, isEligible, repository });

  const cases = [...defects].flatMap(([commit, own]) => {
    const control = controls.get(commit);
    return [toCase(commit, own), ...(control ? [toCase(control, [])] : [])];
  });
  return cases.slice(0, limit);
}

async function collectBugs(
  fixes: Fix[],
  mostCommits: number,
  repository: MinedRepository,
  { onProgress }: MiningOptions,
): Promise<{ defects: Map<Commit, Defect[]>; suspects: Commit[] }> {
  const defects = new Map<Commit, Defect[]>();
  const suspects: Commit[] = [];
  const limit = pLimit(availableParallelism() + 1);
  if (Math.min(fixes.length, mostCommits) >= FIXES_WORTH_AN_INDEX) await indexPaths(repository);

  for (let done = 0; done < fixes.length && defects.size < mostCommits; done += FIXES_AT_ONCE) {
    onProgress?.(done, fixes.length);
    const batch = fixes.slice(done, done + FIXES_AT_ONCE);
    // One run of git reads them all.
    await Promise.all(batch.map(({ commit }) => repository.readPatch(commit)));

    const attributions = await limit.map(batch, (fix) => attribute(fix, repository));
    suspects.push(...attributions.flatMap((one) => one.suspects));

    for (const { commit, defect } of attributions.flatMap(({ bugs }) => bugs)) {
      if (!defects.has(commit) && defects.size >= mostCommits) continue;

      // A fix may be made twice, on two branches or at a second attempt. The first is kept.
      const others = (defects.get(commit) ?? []).filter((other) => !isAtSamePlace(other, defect));
      defects.set(commit, [defect, ...others]);
    }
  }
  return { defects, suspects };
}

/** Git's commit graph, which goes into the temporary repository. Blame works without it too. */
async function indexPaths({ git, log }: MinedRepository): Promise<void> {
  await git
    .with({ input: `${log[0]?.oid}\n` })
    .attempt(["commit-graph", "write", "--stdin-commits", "--changed-paths", "--split"]);
}

function isAtSamePlace(one: Defect, other: Defect): boolean {
  if (!one.startLine || !other.startLine || one.path !== other.path)
    return one.description === other.description;
  return one.startLine <= (other.endLine ?? 0) && other.startLine <= (one.endLine ?? 0);
}

async function commitsTouching(
  { cwd, paths }: MiningOptions,
  { git, root, log }: MinedRepository,
): Promise<(commit: Commit) => boolean> {
  if (paths.length === 0) return () => true;

  const touching = new Set<string>();
  for (const typed of paths) {
    const path = pathWithin(root, resolve(realpathSync(cwd), typed));
    const args = ["rev-list", "--full-history", "--no-merges", `${log[0]?.oid}`, "--"];
    const oids = path && (await git.text([...args, path]));
    if (!oids) {
      throw new UserError(
        `no commit of this repository touches ${JSON.stringify(typed)}.`,
        "Name a file or a folder in it.",
      );
    }
    for (const oid of oids.split("\n")) touching.add(oid);
  }
  return ({ oid }) => touching.has(oid);
}

function toCase({ oid, parents, subject }: Commit, defects: Defect[]): Case {
  return { id: shortId(oid), title: maskSecrets(subject), base: parents[0], head: oid, defects };
}

function noUsableFix(fixes: Fix[], { since, paths }: MiningOptions): UserError {
  const isNarrowed = since !== undefined || paths.length > 0;
  const cause =
    fixes.length === 0
      ? "no commit's message says that it fixes a bug"
      : `of ${countOf(fixes.length, "fix", "fixes")}, each changes only docs, tests or layout, or is too large or tangled to attribute`;

  return new UserError(
    `found no usable fix in ${isNarrowed ? "that part of the" : "this"} history: ${cause}.`,
    `${isNarrowed ? "Widen --since or the paths, or write" : "Write"} cases of your own; see docs/evaluation.md.`,
  );
}
