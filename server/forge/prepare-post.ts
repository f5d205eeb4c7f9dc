import { findRepository, type Repository } from "#server/pipeline/target/git/repository.ts";
import { formatPlace, shortId } from "#server/report/wording.ts";
import type { StoredReview } from "#server/schema/history.ts";
import type { PostPreview } from "#server/schema/posting.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import type { Triage } from "#server/schema/triage.ts";
import { UserError } from "#server/user-error.ts";
import { withoutHeader } from "./markers.ts";
import { openForge } from "./open.ts";
import { type PlannedComment, planPost } from "./post-plan.ts";
import { bodyOf, type Posting } from "./publish.ts";
import { withoutEditedMemos } from "./replies.ts";

interface PostRequest {
  review: StoredReview;
  triage: Record<string, Triage>;
  /** As typed. Without it, the pull request that was reviewed. */
  pr?: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Reads all that posting depends on, and writes nothing. */
export async function preparePost({ review, triage, pr, cwd, env }: PostRequest): Promise<Posting> {
  const record = postableRecord(review);
  const typed = pr ?? record.target.pullRequest?.url;
  if (!typed) {
    throw new UserError(
      `review ${shortId(review.id)} was not made with --pr.`,
      "Name its pull request with --pr <number|url>.",
    );
  }

  const repository = await findRepository(cwd, env, undefined).catch(() => undefined);
  const forge = await openForge(typed, { repository, env });
  forge.requireToken();

  const { url, head, base } = await forge.readPullRequest();
  const reviewed = record.target.headCommit ?? "";
  if (head.sha !== reviewed) {
    throw new UserError(
      `the head of ${forge.label} has moved: it is ${shortId(head.sha)}, and this review is of ${shortId(reviewed)}. Nothing was posted.`,
      `Review it again with \`pi-review --pr ${url}\`, and post that.`,
    );
  }

  const isWhole = await isAncestor(base.sha, record.target.baseCommit, repository);
  const plan = planPost(record, triage, {
    files: await forge.readFiles(),
    posts: await withoutEditedMemos(await forge.readPosts(), forge),
    startsAtBase: isWhole ?? record.target.pullRequest?.url === url,
    suggestionLabel: forge.suggestionLabel,
  });
  return { forge, pullRequest: { ...forge.address, url }, plan };
}

export function previewOf({ pullRequest, plan }: Posting): PostPreview {
  return {
    pullRequest,
    updates: plan.earlier !== undefined,
    body: withoutHeader(bodyOf(plan, plan.comments)),
    comments: plan.comments.map((comment) => ({
      place: formatPlace(comment.finding) ?? "",
      body: withoutHeader(comment.body),
      state: stateOf(comment),
    })),
    retired: plan.retired.length,
  };
}

function stateOf({ earlier, body }: PlannedComment): PostPreview["comments"][number]["state"] {
  if (!earlier) return "new";
  return earlier.body === body ? "unchanged" : "updated";
}

function postableRecord({ id, record }: StoredReview): ReviewRecord {
  const review = `review ${shortId(id)}`;
  if (!record) throw new UserError(`${review} is still running.`, "Post it once it has ended.");

  const { kind, headCommit } = record.target;
  const problem =
    (record.demo && "is a demo, with scripted replies") ||
    (kind !== "base" && kind !== "commit" && "is not of a branch or a commit") ||
    (!headCommit && "ended before its target was read");
  if (!problem) return record;

  throw new UserError(`${review} ${problem}.`, "Review the pull request with --pr, and post that.");
}

/** Undefined where no checkout holds both commits. */
async function isAncestor(
  tip: string,
  commit: string | undefined,
  repository: Repository | undefined,
): Promise<boolean | undefined> {
  if (commit === undefined || commit === tip) return true;

  const answer = await repository?.git.attempt(["merge-base", "--is-ancestor", "--", commit, tip]);
  return answer?.exitCode === 0 || (answer?.exitCode === 1 ? false : undefined);
}
