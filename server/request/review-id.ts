import type { History } from "#server/history/history.ts";
import { resolveCommit } from "#server/pipeline/target/git/refs.ts";
import { shortId } from "#server/report/wording.ts";
import { isUserError, UserError } from "#server/user-error.ts";
import { checkoutAt, repositoryAt } from "./checkout.ts";

/** `word` is an id or its start, a commit, or `last`. Throws a UserError unless it names one review. */
export async function resolveReviewId(
  word: string,
  history: History,
  cwd: string,
): Promise<string> {
  if (word.trim().toLowerCase() === "last") return resolveLast(history, cwd);

  try {
    return await history.resolveId(word);
  } catch (error) {
    const repository = isUserError(error) && (await repositoryAt(cwd));
    const commit =
      repository && (await resolveCommit("--commit", word, repository).catch(() => ""));
    if (!commit) throw error;

    const id = await history.latest({ commit });
    if (id) return id;
    throw new UserError(
      `no review ends at commit ${shortId(commit)}.`,
      `Run \`pi-review --commit ${shortId(commit)}\`.`,
    );
  }
}

async function resolveLast(history: History, cwd: string): Promise<string> {
  const checkout = await checkoutAt(cwd);
  const id = await history.latest({ checkout });
  if (id) return id;

  const branch = checkout.repository?.branch;
  throw new UserError(
    `${branch ? `the branch ${branch}` : "this directory"} has no review yet.`,
    "Run one, or give an id from `pi-review history`.",
  );
}
