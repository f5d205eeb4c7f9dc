// Turns the commits that git names to a hook into the options of their reviews.

import { findCommit } from "#server/pipeline/target/git/refs.ts";
import type { Repository } from "#server/pipeline/target/git/repository.ts";
import { findBaseRef } from "#server/request/branch.ts";
import type { Options } from "#server/request/options.ts";
import { UserError } from "#server/user-error.ts";

const PUSHED_REF = /^(.+) ([\da-f]{40,}) \S+ ([\da-f]{40,})$/;
const ABSENT = /^0+$/;

/** `input` is what git gives a pre-push hook: a line for each ref. */
export async function pushedChanges(
  input: string,
  remote: string,
  repository: Repository,
): Promise<Options[]> {
  const changes = new Map<string, Options[]>();

  // A tag on a branch's tip is reviewed under that branch's name.
  const isTag = (line: string): number => Number(line.startsWith("refs/tags/"));
  const lines = input.split(/\r?\n/).filter(Boolean);

  for (const line of lines.sort((a, b) => isTag(a) - isTag(b))) {
    const [, ref = "", local, known = ""] = PUSHED_REF.exec(line) ?? [];
    if (!local)
      throw new UserError("stdin is not git's list of pushed refs.", "Let git run this hook.");

    // A deleted ref has no commit, and nor has a tag of a file.
    const tip = ABSENT.test(local) ? undefined : await findCommit(local, repository);
    if (!tip || changes.has(tip)) continue;

    const theirs = ABSENT.test(known) ? undefined : await findCommit(known, repository);
    const remotes = repository.remotes.has(remote) ? `--remotes=${remote}` : "--remotes";
    const others = [remotes, ...(theirs ? [theirs] : [])];
    changes.set(tip, await changesAfter(others, { tip, ref }, repository));
  }
  return [...changes.values()].flat();
}

/** For a branch with new commits: all its work or, if its base has those already, what they added. */
export async function committedChanges(
  ref: string,
  commits: string[],
  repository: Repository,
): Promise<Options[]> {
  const { git, refs } = repository;
  const branch = refs.has(ref) ? ref.replace("refs/heads/", "") : undefined;
  const tip = refs.get(ref)?.oid ?? commits.at(-1) ?? "";
  const isIn = async (commit: string, other: string): Promise<boolean> =>
    (await git.attempt(["merge-base", "--is-ancestor", commit, other])).exitCode === 0;

  // An amended commit is no longer on the branch.
  const kept: string[] = [];
  for (const commit of commits) if (await isIn(commit, tip)) kept.push(commit);
  if (kept.length === 0) return [];

  const oldest = await git.text(["merge-base", "--octopus", ...kept]);
  const base = await findBaseRef(branch, repository).catch(() => undefined);
  if (base && !(await isIn(oldest, base))) return [{ base, head: branch ?? tip }];

  const parent = await findCommit(`${oldest}^`, repository);
  return changesAfter(parent ? [parent] : [], { tip, ref }, repository);
}

/** What `tip` has beyond the `others`, which are arguments of `git rev-list`. */
async function changesAfter(
  others: string[],
  { tip, ref }: { tip: string; ref: string },
  { git, refs, branch }: Repository,
): Promise<Options[]> {
  const listed = await git.text([
    "rev-list",
    "--topo-order",
    "--boundary",
    tip,
    "--not",
    ...others,
    "--",
  ]);
  const commits = listed.split("\n").filter(Boolean);
  const boundary = commits.flatMap((line) => (line.startsWith("-") ? line.slice(1) : []));
  const root = commits.at(-1);
  if (!root) return [];

  // By its branch's name, a review shares that branch's open findings.
  const name = ref === "HEAD" ? `refs/heads/${branch}` : ref;
  const isBranch = name.startsWith("refs/heads/") && refs.get(name)?.oid === tip;
  const head = isBranch ? name.replace("refs/heads/", "") : tip;

  if (boundary.length > 0)
    return [{ base: await git.text(["merge-base", tip, ...boundary]), head }];
  return [{ commit: root }, ...(root === tip ? [] : [{ base: root, head }])];
}
