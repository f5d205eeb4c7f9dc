// Resolves and suggests the names that `--base`, `--head` and `--commit` take.

import type { Revisions } from "#server/schema/review-form.ts";
import { UserError } from "#server/user-error.ts";
import { gitFailure } from "./git.ts";
import { findRepository, type Repository } from "./repository.ts";

const MAX_NAME_LENGTH = { "--base": 1024, "--head": 1024, "--commit": 256 };

const CORRUPTION_ERROR = /corrupt|inflate|unable to (read|unpack)|is empty|hash mismatch/;

const BRANCHES_LISTED = 200;
const COMMITS_LISTED = 30;
const USUAL_BASES = ["main", "master", "trunk", "develop"];

/** Uses the branch's upstream if that is ahead: a stale base would add other people's commits. */
export async function resolveBase(ref: string, repository: Repository): Promise<string> {
  const { refs, git } = repository;
  const tip = await resolveCommit("--base", ref, repository);

  const branch = refs.get(`refs/heads/${ref.replace(/^(refs\/)?heads\//, "")}`);
  const upstream = branch?.oid === tip ? refs.get(branch.upstream)?.oid : undefined;
  if (!upstream || upstream === tip) return tip;

  const ahead = await git.text(["rev-list", "-1", `${tip}..${upstream}`, "--"]);
  return ahead ? upstream : tip;
}

export async function resolveCommit(
  flag: keyof typeof MAX_NAME_LENGTH,
  name: string,
  repository: Repository,
): Promise<string> {
  const fix = `Give ${flag} a branch, tag or commit; \`git branch --all\` lists the branches.`;
  if (name.length > MAX_NAME_LENGTH[flag]) {
    throw new UserError(`${flag} takes at most ${MAX_NAME_LENGTH[flag]} characters.`, fix);
  }

  const unknown = `${JSON.stringify(name)} is not a commit in this`;
  if (/^-|\0/.test(name)) throw new UserError(`${unknown} repository.`, fix);

  const { stdout, stderr } = await repository.git.attempt([
    "rev-parse",
    "--quiet",
    "--verify",
    `${name}^{commit}`,
  ]);
  const oid = stdout.toString().trim();
  if (/^[0-9a-f]{40,}$/.test(oid)) return oid;

  if (CORRUPTION_ERROR.test(stderr)) throw gitFailure(stderr);
  if (repository.shallow) {
    throw new UserError(
      `${unknown} shallow clone.`,
      "Check the name, fetch that branch, or run `git fetch --unshallow`.",
    );
  }

  const remote = [...repository.refs.keys()].find(
    (ref) => ref.replace(/^refs\/remotes\/[^/]+\//, "") === name,
  );
  throw new UserError(
    `${unknown} repository.`,
    remote ? `Pass ${flag} ${remote.replace("refs/remotes/", "")}.` : fix,
  );
}

/** Undefined where `resolveCommit` would explain why the name is no commit. */
export async function findCommit(name: string, { git }: Repository): Promise<string | undefined> {
  const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`];
  const oid = name.includes("\0") ? "" : (await git.attempt(args)).stdout.toString().trim();
  return /^[\da-f]{40,}$/.test(oid) ? oid : undefined;
}

/** Names to suggest for a base branch or a commit. */
export async function recentRevisions(
  cwd: string,
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<Revisions> {
  const { git, refs, head } = await findRepository(cwd, env, signal);

  const names = [...refs.keys()]
    .flatMap((ref) => /^refs\/(?:heads|remotes)\/(.+)/.exec(ref)?.[1] ?? [])
    .filter((name) => !name.endsWith("/HEAD"));
  const usual = USUAL_BASES.flatMap((name) => [name, `origin/${name}`]);
  const branches = new Set([...usual.filter((name) => names.includes(name)), ...names]);

  // Checking signatures would run a program named in the repository's config.
  const options = ["--no-show-signature", "--format=%h %s", `-${COMMITS_LISTED}`];
  const log = head ? await git.text(["log", ...options, head, "--"]) : "";
  const commits = [...log.matchAll(/^(\w+) (.*)$/gm)].map(([, id = "", subject = ""]) => ({
    id,
    subject,
  }));

  return { branches: [...branches].slice(0, BRANCHES_LISTED), commits };
}
