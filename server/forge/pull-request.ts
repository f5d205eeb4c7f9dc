import { fetchObjects, hasCommits } from "#server/pipeline/target/git/fetch.ts";
import { resolveCommit } from "#server/pipeline/target/git/refs.ts";
import { findRepository } from "#server/pipeline/target/git/repository.ts";
import type { BranchChange } from "#server/schema/request.ts";
import { maskSecrets } from "#server/secrets/mask.ts";
import { UserError } from "#server/user-error.ts";
import { openForge } from "./open.ts";

interface Options {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** In place of its head and base as they are now: an earlier push, or a merge queue's commits. */
  head?: string;
  base?: string;
}

const FULL_HASH = /^([\da-f]{40}|[\da-f]{64})$/;

/** Asks the forge about a pull request and fetches its commits, with no ref, index or file changed. */
export async function fetchPullRequest(typed: string, options: Options): Promise<BranchChange> {
  const { cwd, env, signal } = options;
  const repository = await findRepository(cwd, env, signal);
  const forge = await openForge(typed, { repository, env });
  const details = await forge.readPullRequest();

  // A full hash may be one that has yet to be fetched.
  const commitOf = async (side: "head" | "base"): Promise<string> => {
    const name = options[side] ?? details[side].sha;
    return FULL_HASH.test(name) ? name : resolveCommit(`--${side}`, name, repository);
  };
  const [head, base] = [await commitOf("head"), await commitOf("base")];

  if (!(await hasCommits(repository, [head, base]))) {
    const { source, ref } = details.fetch;
    const wanted = [head === details.head.sha ? ref : head, base];
    await fetchObjects(repository, { source, wanted, env, signal });

    if (!(await hasCommits(repository, [head, base]))) {
      throw new UserError(
        `the head of ${forge.label} moved while it was being fetched.`,
        "Try again.",
        "unreadable",
      );
    }
  }

  const pullRequest = {
    ...forge.address,
    url: details.url,
    title: maskSecrets(details.title),
    body: maskSecrets(details.body.replaceAll("\r\n", "\n")),
    baseBranch: details.base.branch,
    branch: details.head.branch,
  };
  return { kind: "base", ref: base, head, untracked: false, pullRequest };
}
