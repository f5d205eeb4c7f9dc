import { describeFailure, fixForFailure } from "#server/pi/advice.ts";
import { gaveResult } from "#server/report/findings.ts";
import { countOf } from "#server/report/wording.ts";
import type { ReviewerReport, ReviewerResult } from "#server/schema/record.ts";
import type { CoverageEntry } from "#server/schema/target.ts";
import type { Status } from "#server/schema/vocabulary.ts";

/** A reason not to trust a review's result. */
export interface Concern {
  status: "needs_human" | "blocked";
  /** One line, which starts in lower case. */
  reason: string;
  fix?: string;
  /** Another attempt may remove it. The record then says how to make one. */
  canRetry?: true;
  /** It stands in the way of a pass, and leaves a failing result as it is. */
  onlyIfClean?: true;
  /** Set where the record has a field of its own for it. */
  source?: "adjudicator" | "late-input";
}

export const LATE_INPUT: Concern = {
  status: "needs_human",
  reason: "piped input arrived after the review had started, and was not reviewed",
  fix: "Add `-` to the target, and pi-review will wait for the input.",
  source: "late-input",
};

export const PARTIAL_POSTED_FINDINGS: Concern = {
  status: "needs_human",
  reason: "more findings were open than the posted summary could hold, so some were not checked",
  fix: "Check the findings of the earlier reviews, then edit the summary and delete its `pi-review open` line.",
  onlyIfClean: true,
};

interface Sources {
  concerns: readonly Concern[];
  reports: readonly ReviewerReport[];
  coverage: readonly CoverageEntry[];
}

/** Every concern about a review, the most important first. */
export function concernsOf({ concerns, reports, coverage }: Sources): Concern[] {
  const unseen = coverage.filter(({ state }) => state === "unseen");
  const all = [...concerns, ...reviewerConcerns(reports)];

  if (unseen[0]) {
    all.push({
      status: "needs_human",
      reason: `${countOf(unseen.length, "file")} went unseen, such as ${unseen[0].path}: ${unseen[0].reason}`,
      onlyIfClean: true,
    });
  }

  return all;
}

/** On a panel, only a reviewer that finished has votes. */
export function hasFinished({ status, verdict, findings }: ReviewerResult): boolean {
  // A request for changes with no finding gives the others nothing to agree with.
  return gaveResult({ status }) && (verdict !== "request_changes" || findings.length > 0);
}

/** Whether the review can neither pass nor fail any more, so that a model's call would be wasted. */
export function isSettledByReviewers(review: {
  reports: readonly ReviewerReport[];
  signal: AbortSignal;
}): boolean {
  return review.signal.aborted || reviewerConcerns(review.reports).length > 0;
}

/** The concern that decides a review which would otherwise have `status`. */
export function worstConcern(concerns: readonly Concern[], status: Status): Concern | undefined {
  const applying = concerns.filter(({ onlyIfClean }) => !onlyIfClean || status === "clean");
  return applying.find((concern) => concern.status === "blocked") ?? applying[0];
}

/** Reviewers with the same problem are named together. */
function reviewerConcerns(reports: readonly ReviewerReport[]): Concern[] {
  const alone = reports.length === 1;
  const troubled = reports
    .toSorted((a, b) => (a.reviewerId < b.reviewerId ? -1 : 1))
    .flatMap((report) => {
      const concern = troubleOf(report, alone);
      return concern ? [{ id: report.reviewerId, concern }] : [];
    });

  return [...Map.groupBy(troubled, ({ concern }) => concern.reason).values()].flatMap((same) => {
    const concern = same[0]?.concern;
    const who = alone ? "the reviewer" : same.map(({ id }) => id).join(", ");
    return concern ? [{ ...concern, reason: `${who} ${concern.reason}` }] : [];
  });
}

function troubleOf({ result, model }: ReviewerReport, alone: boolean): Concern | undefined {
  const cause = result.parseError ?? "";

  if (result.verdictSource === "runtime_error") {
    const reason = `failed: ${describeFailure(cause, result.failure)}`;
    const fix = fixForFailure(result.failure, model?.split("/")[0]);
    // A retry has the same models.
    const needsOtherModel = result.failure === "overflow" || result.failure === "unknown_model";
    return { status: "blocked", reason, fix, ...(!needsOtherModel && { canRetry: true }) };
  }
  if (result.answer !== undefined) {
    const fix = "For a result to gate on, ask for a new review.";
    return { status: "needs_human", reason: "answered the question, which is no verdict", fix };
  }
  if (result.verdictSource === "fallback") {
    const fix = "The model may not call tools well; --model chooses another.";
    return { status: "needs_human", reason: `gave no verdict: ${cause}`, fix, canRetry: true };
  }
  if (result.verdict === "blocked" || result.status === "blocked") {
    return { status: "blocked", reason: "could not review the target" };
  }
  if (result.verdict === "needs_clarification" || result.status === "needs_human") {
    return {
      status: "needs_human",
      reason: result.parseError ? `needs a human: ${cause}` : "asked for clarification",
    };
  }
  if (!alone && !hasFinished(result)) {
    return { status: "needs_human", reason: "requested changes, but named no finding" };
  }

  return undefined;
}
