import { existsSync } from "node:fs";
import type { HistoryReader } from "#server/history/history.ts";
import { isQuestion } from "#server/report/wording.ts";
import type { StoredReview } from "#server/schema/history.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import type { Rerun } from "#server/schema/start.ts";
import { UserError } from "#server/user-error.ts";
import { isDirectory } from "./plan-review.ts";
import { forAnotherRun, planRetry } from "./retry.ts";
import { sessionOf } from "./session.ts";

export interface RerunPlan {
  request: ReviewRequest;
  piped?: string;
}

interface Earlier {
  review: StoredReview;
  /** The text that was piped into it. */
  piped(): Promise<string | undefined>;
  history(): Promise<HistoryReader>;
}

/**
 * Plans a repeat, a retry or a follow-up of a stored review. It writes none of that review's output
 * files, except a follow-up's session. Throws a UserError if it cannot be run.
 */
export async function planRerun(
  { from, question = "" }: Pick<Rerun, "from"> & { question?: string },
  { review, piped, history }: Earlier,
): Promise<RerunPlan> {
  if (review.imported) {
    throw new UserError(
      "this review was imported, and a request that came from a file is never run.",
      "Start a new review of the same target.",
    );
  }

  const { cwd, evaluation } = review.request;
  if (evaluation) {
    throw new UserError(
      "this review belongs to an evaluation, which alone can run it.",
      "Run its `pi-review eval run` command again.",
    );
  }
  if (!isDirectory(cwd)) {
    throw new UserError(
      `this review ran in ${cwd}, and that folder is not on this computer now.`,
      "Put the repository back there, or start a new review where it is now.",
    );
  }

  if (from === "retry") return planRetry(await history(), review.id);
  if (from === "again") return { request: repeatedRequest(review), piped: await piped() };

  const file = sessionOf(review);
  if (existsSync(file)) {
    const target = { paths: [], instructions: question };
    const session = { kind: "continue", file } as const;
    return { request: { ...forAnotherRun(review.request), target, session } };
  }

  throw new UserError(
    `the session of this review, ${file}, is not on this computer now.`,
    "Start a new single review that keeps its session, and ask there.",
  );
}

function repeatedRequest({ request, record, target }: StoredReview): ReviewRequest {
  if (isQuestion(request)) {
    throw new UserError(
      "a follow-up question means nothing without its session.",
      "Ask it again as a follow-up.",
    );
  }

  if (request.job.kind === "merge") {
    throw new UserError(
      "this review merged results that were reached elsewhere, so it has no reviewers to run.",
      "Run those reviews again, and merge their new results.",
    );
  }

  if (request.policyError) {
    throw new UserError(
      "this review could not read the team's policy, so its request does not hold it.",
      "Start a new review.",
    );
  }

  // Without that text, a review of only the rest could pass.
  if (record?.missedInput || (target.kind === "text" && target.fingerprint === undefined)) {
    throw new UserError(
      "this review did not read the text that was piped into it, so that text is not stored.",
      "Run its command again.",
    );
  }

  // The user agreed to the cost of that target, and it may have grown since.
  const { costConfirmed: _confirmed, ...budget } = request.budget;

  // An incremental repeat would only return the same result.
  const options = request.options && { ...request.options, incremental: false };
  return { ...forAnotherRun(request), budget, options, incremental: undefined };
}
