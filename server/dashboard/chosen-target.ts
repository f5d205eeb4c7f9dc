import { chosenDirectory } from "#server/config/choices-plan.ts";
import { fetchPullRequest } from "#server/github/pull-request.ts";
import type { TargetChoice } from "#server/schema/choices.ts";
import { RefusalError } from "#server/schema/refusal-error.ts";
import type { GitChange } from "#server/schema/request.ts";

/** The change that the form names. A pull request is fetched. */
export async function chosenChange(
  { cwd, change }: TargetChoice,
  signal?: AbortSignal,
): Promise<GitChange | undefined> {
  switch (change?.kind) {
    case "base":
      if (change.ref) return { ...change, head: change.head || undefined, untracked: true };
      throw new RefusalError("no base branch was given.", "Name the branch to compare with.");
    case "commit":
      if (change.rev) return change;
      throw new RefusalError("no commit was given.", "Name one, such as `HEAD`.");
    case "pr":
      if (!change.pr)
        throw new RefusalError("no pull request was given.", "Give its number or URL.");
      return fetchPullRequest(change.pr, { cwd: chosenDirectory(cwd), env: process.env, signal });
    default:
      return change;
  }
}
