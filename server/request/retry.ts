import { dirname } from "node:path";
import { toThinkingLevel } from "#server/config/model-spec.ts";
import type { HistoryReader } from "#server/history/history.ts";
import { hasFailedVerifier } from "#server/report/findings.ts";
import { isPanelRecord, shortId } from "#server/report/wording.ts";
import type { StoredReview } from "#server/schema/history.ts";
import type { ReviewerReport, ReviewRecord } from "#server/schema/record.ts";
import type { ReviewRequest, TargetRequest } from "#server/schema/request.ts";
import { UserError } from "#server/user-error.ts";
import { withFreshTeamRules } from "./plan-review.ts";
import { newSessionFile } from "./session.ts";

export interface RetryPlan {
  request: ReviewRequest;
  /** The text that was piped into the first attempt. */
  piped?: string;
}

/** A request that runs a review's failed reviewers again, and keeps the reports of the others. */
export async function planRetry(history: HistoryReader, prefix: string): Promise<RetryPlan> {
  const id = await history.resolveId(prefix);
  const review = await history.get(id);
  if (!review?.record) {
    throw new UserError(`review ${shortId(id)} is still running.`, "Retry it once it has ended.");
  }

  const { request, record, target } = review;
  const kept = (await history.events(id)).flatMap((event) =>
    event.type === "reviewer.completed" && hasJudged(event.submission) ? [event.submission] : [],
  );
  assertRetriable(review, record, kept);

  const reviewers = request.reviewers.map((reviewer) => {
    const first = record.reviewers.find(({ reviewerId }) => reviewerId === reviewer.id);
    if (first?.replacedModel) return { ...reviewer, model: first.replacedModel };

    const thinking = toThinkingLevel(first?.thinking ?? "") ?? reviewer.thinking;
    return { ...reviewer, model: first?.model ?? reviewer.model, thinking };
  });

  // What the kept reviewers cost is on the first attempt's record, and must not count twice.
  const job = {
    kind: "retry" as const,
    of: id,
    fingerprint: target.fingerprint ?? "",
    buildsOn: target.incremental?.buildsOn,
    kept: kept.map(({ usage: _paid, ...report }) => report),
  };

  // The reviewers stay those of the first attempt. The team's rules are read again.
  const pinned = { ...forAnotherRun(request), target: pinnedTarget(review), job };
  const fresh = await withFreshTeamRules(pinned);
  if (`${fresh.reviewers.map((one) => one.id)}` !== `${reviewers.map((one) => one.id)}`) {
    throw new UserError(
      `the team's policy names other reviewers than review ${shortId(id)} had.`,
      "Run its command again for a new review.",
    );
  }

  return {
    request: { ...fresh, reviewers, session: sessionFor(request.session, kept) },
    piped: (await history.material(id))?.piped,
  };
}

/** A kept report goes on with its own session. A reviewer that runs again gets a new one beside it. */
function sessionFor(
  first: ReviewRequest["session"],
  kept: ReviewerReport[],
): ReviewRequest["session"] {
  if (first?.kind !== "keep" || kept.length > 0) return first;

  return { ...first, file: newSessionFile(dirname(first.file)) };
}

/** A stored request without what belonged to its own run, such as the files that it wrote. */
export function forAnotherRun(stored: ReviewRequest): ReviewRequest {
  const { session: _session, loop: _loop, policyError: _error, ...request } = stored;
  return { ...request, job: { kind: "review" }, output: {} };
}

/** A reviewer that asked a question is not retried, or a review could pass by chance. */
function hasJudged({ result }: ReviewerReport): boolean {
  return result.verdictSource === "parsed" && result.verdict !== "blocked" && !result.parseError;
}

function assertRetriable(
  { id, imported, request, target }: StoredReview,
  record: ReviewRecord,
  kept: ReviewerReport[],
): void {
  const adjudicatorFailed = isPanelRecord(record) && record.adjudicationErrors !== undefined;
  const unfinished = record.status === "blocked" || kept.length < request.reviewers.length;
  const hadNoTarget = target.fingerprint === undefined;

  const reason =
    (imported && "was imported, and its reports cannot vote here") ||
    (request.job.kind === "merge" && "is a merge of other results") ||
    (request.demo && "is a demo") ||
    (request.evaluation && "belongs to an evaluation, whose next run repeats what failed") ||
    (request.session?.kind === "continue" && "is a follow-up question") ||
    (record.missedInput && "missed its piped input") ||
    (hadNoTarget && "ended before its target was read") ||
    (!unfinished && !adjudicatorFailed && !hasFailedVerifier(record) && "has no failed reviewer");
  if (!reason) return;

  throw new UserError(
    `nothing to retry: review ${shortId(id)} ${reason}.`,
    "Run its command again for a new review.",
  );
}

/** `--commit HEAD` must mean the same commit as it did. */
function pinnedTarget({ request, target }: StoredReview): TargetRequest {
  const { change } = request.target;
  if (change?.kind !== "commit" || !target.headCommit) return request.target;

  return { ...request.target, change: { ...change, rev: target.headCommit } };
}
