// The `seats` table: one row for each reviewer of each review, with what Insights adds up.

import { and, eq, inArray, ne, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Queries } from "#db/client.ts";
import { listOf } from "#db/insert-rows.ts";
import { reviews, type seats } from "#db/schema.ts";
import type { ReviewEvent } from "#server/schema/event.ts";
import type { ReviewOpening } from "#server/schema/history.ts";
import { keptReports } from "#server/schema/job.ts";
import type { Outcome, ReviewRecord } from "#server/schema/record.ts";

export interface Ended extends ReviewOpening {
  key: number;
  record: ReviewRecord;
  events: ReviewEvent[];
}

/** A follow-up's answer is no review, and would make its model look quick and cheap. */
export function isCounted({ request, target, record }: Ended): boolean {
  const isAnswer = "answer" in record && record.answer !== undefined;
  return !request.demo && !request.evaluation && !target.incremental?.unchanged && !isAnswer;
}

export function seatsOf(review: Ended): (typeof seats.$inferInsert)[] {
  const { key, startedAt, request, target, record } = review;
  if (!isCounted(review)) return [];

  return record.reviewers.flatMap((outcome, seat) => {
    if (outcome.model === null) return [];

    const ending = endingOf(outcome, review);
    return {
      model: outcome.model,
      startedAt,
      reviewKey: key,
      seat,
      repositoryId: target.repository?.id,
      kept: Number(keptReports(request.job).some((one) => one.reviewerId === outcome.reviewerId)),
      finished: Number(ending === "finished"),
      failed: Number(ending === "failed"),
      stopped: Number(ending === "stopped"),
      durationMs: ending === "finished" ? outcome.durationMs : null,
      totalTokens: outcome.usage?.totalTokens ?? 0,
      costTotal: outcome.usage?.costTotal || undefined,
    };
  });
}

function endingOf(outcome: Outcome, review: Ended): "finished" | "stopped" | "failed" {
  const { reviewerId, verdictSource, runtimeError } = outcome;
  if (verdictSource === "parsed") return "finished";

  const cancelled = review.events.some(
    (event) => event.type === "reviewer.cancelled" && event.reviewerId === reviewerId,
  );

  // When a whole review is halted, as by a crash, its reviewers fail with the review's own reason.
  return cancelled || runtimeError === review.record.reason ? "stopped" : "failed";
}

/** A review and its retries share a round. */
type Round = Pick<typeof reviews.$inferSelect, "loopId" | "round">;

/** The rounds of these reviews that hold another review too. */
export function retriedRounds(queries: Queries, keys: number[]): Promise<Round[]> {
  const other = alias(reviews, "other");

  return queries
    .selectDistinct({ loopId: reviews.loopId, round: reviews.round })
    .from(reviews)
    .innerJoin(other, and(eq(other.loopId, reviews.loopId), eq(other.round, reviews.round)))
    .where(and(inArray(reviews.key, listOf(keys)), ne(other.key, reviews.key)));
}

export async function recountRetried(queries: Queries, keys: number[]): Promise<void> {
  for (const round of await retriedRounds(queries, keys)) await recountRound(queries, round);
}

/** A report that retries have kept counts as one run, in the first attempt that is still stored. */
export async function recountRound(queries: Queries, { loopId, round }: Round): Promise<void> {
  const attempts = sql`SELECT key, position FROM reviews WHERE loop_id = ${loopId} AND round = ${round}`;

  await queries.run(sql`
    WITH attempts AS (${attempts})
    UPDATE seats SET finished = NOT EXISTS (
      SELECT 1 FROM attempts CROSS JOIN seats AS earlier ON earlier.review_key = attempts.key
      WHERE earlier.seat = seats.seat AND (earlier.finished OR earlier.kept)
        AND attempts.position < (SELECT position FROM attempts WHERE key = seats.review_key))
    WHERE kept AND review_key IN (SELECT key FROM attempts)`);
}
