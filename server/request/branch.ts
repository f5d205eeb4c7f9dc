// What `--branch` compares a branch with.

import {
  type Base,
  findBranch,
  findDefaultBase,
} from "#server/pipeline/target/git/default-base.ts";
import { findRepository, type Repository } from "#server/pipeline/target/git/repository.ts";
import type { GitChange } from "#server/schema/request.ts";
import { UserError } from "#server/user-error.ts";

export async function planBranch(cwd: string, signal?: AbortSignal): Promise<GitChange> {
  const repository = await findRepository(cwd, process.env, signal);
  return changeAgainst(repository.head && (await findBaseRef(repository.branch, repository)));
}

/** As `planBranch`, without asking the forge about a pull request. */
export async function findDefaultChange(repository: Repository): Promise<GitChange> {
  const { head, branch } = repository;
  return changeAgainst(head && refOf(await findDefaultBase(repository), branch, repository));
}

function changeAgainst(ref: string | undefined): GitChange {
  return ref ? { kind: "base", ref, untracked: true } : { kind: "uncommitted" };
}

/** On the base itself this is the remote's copy, and undefined if there is none. */
export async function findBaseRef(
  branch: string | undefined,
  repository: Repository,
): Promise<string | undefined> {
  const base = (await findRequestedBase(branch, repository)) ?? (await findDefaultBase(repository));
  return refOf(base, branch, repository);
}

function refOf(
  base: Base | undefined,
  branch: string | undefined,
  repository: Repository,
): string | undefined {
  if (!base) {
    throw new UserError(
      "cannot tell which branch this one will be merged into.",
      "Name it with --base, or run `git remote set-head origin --auto`.",
    );
  }
  if (base.name !== branch) return base.ref;

  const { upstream = "" } = repository.refs.get(`refs/heads/${branch}`) ?? {};
  if (repository.refs.has(upstream)) return upstream.replace(/^refs\/\w+\//, "");
  return base.ref === branch ? undefined : base.ref;
}

/** The base of the branch's open pull request. Without an answer from the forge, there is none. */
async function findRequestedBase(
  branch: string | undefined,
  repository: Repository,
): Promise<Base | undefined> {
  const { GITHUB_BASE_REF, CI_MERGE_REQUEST_TARGET_BRANCH_NAME } = process.env;
  const name =
    GITHUB_BASE_REF ||
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME ||
    (branch && (await askForge(branch, repository)));
  if (!name) return undefined;

  const base = findBranch(name, repository);
  if (base) return base;

  throw new UserError(
    `the pull request's base, ${JSON.stringify(name)}, is not in this clone.`,
    "Run `git fetch`, or name another with --base.",
  );
}

async function askForge(branch: string, repository: Repository): Promise<string | undefined> {
  const { remotes, refs } = repository;
  const remote = ["origin", ...remotes.keys()].find((name) =>
    refs.has(`refs/remotes/${name}/${branch}`),
  );
  if (!remote) return undefined;

  const { findPullRequestBase } = await import("#server/forge/open.ts");
  return findPullRequestBase({ remote, branch }, { repository, env: process.env }).catch(
    () => undefined,
  );
}
