// Reviews one case with one candidate, through the supervisor that runs every review.

import { randomUUID } from "node:crypto";
import type { History } from "#server/history/history.ts";
import { failsGate, findingsOf, toFinding } from "#server/report/findings.ts";
import { Supervisor } from "#server/runtime/supervisor.ts";
import type { CaseResult } from "#server/schema/evaluation.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import type { CostLimit } from "./cost-limit.ts";
import { sum } from "./statistics.ts";

export type Reviewed = Omit<CaseResult, "change" | "candidate" | "at">;

export interface ReviewSetting {
  history: History;
  limit: CostLimit;
  signal: AbortSignal;
  warn(message: string): void;
}

/** Undefined if it was cancelled, by the user or at the cost limit. */
export async function reviewCase(
  request: ReviewRequest,
  { history, limit, signal, warn }: ReviewSetting,
): Promise<Reviewed | undefined> {
  if (signal.aborted) return undefined;

  const id = randomUUID();
  const supervisor = new Supervisor({
    id,
    request,
    env: process.env,
    history: async () => history,
  });
  let isCancelled = false;
  const cancel = (reason: string): void => {
    isCancelled = true;
    supervisor.send({ type: "cancel", reason });
  };
  const interrupt = (): void => cancel(signal.reason);
  signal.addEventListener("abort", interrupt);

  const costs = new Map<string, number>();
  for await (const notice of supervisor.notices) {
    if (notice.type === "input-wanted") supervisor.send({ type: "input" });
    if (notice.type === "warning") warn(notice.message);
    if (notice.type !== "event") continue;

    const { event } = notice;
    if (event.type === "reviewer.usage") {
      costs.set(event.reviewerId, event.usage.costTotal ?? 0);
      limit.record(id, sum([...costs.values()]));
    }
    // Forcing it to submit early would measure the limit, and not the model.
    if (event.type === "reviewer.turn.started" && limit.isReached)
      cancel("cancelled at --max-cost");
  }
  signal.removeEventListener("abort", interrupt);

  const { record, userError } = supervisor;
  if (!record) return failure(userError?.reason ?? "the review did not start");

  limit.record(id, record.usage?.costTotal ?? 0);
  return isCancelled && record.status === "blocked" ? undefined : fromRecord(record);
}

export function failure(reason: string): Reviewed {
  return { status: "blocked", reason, durationMs: 0, costUsd: 0, findings: [] };
}

function fromRecord(record: ReviewRecord): Reviewed {
  const { id, status, reason, durationMs, usage } = record;
  const isUnpriced =
    usage?.partlyPriced || (usage?.totalTokens && !usage.costTotal && !usage.subscription);

  // A model that gave no verdict did not review, so it neither missed nor flagged anything.
  const hasNoVerdict = record.reviewers.some(({ verdictSource }) => verdictSource === "fallback");

  return {
    reviewId: id,
    status: status === "needs_human" && hasNoVerdict ? "blocked" : status,
    reason,
    durationMs,
    costUsd: isUnpriced ? undefined : (usage?.costTotal ?? 0),
    findings: findingsOf(record).filter(failsGate).map(toFinding),
  };
}
