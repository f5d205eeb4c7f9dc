// Stores a running review and its events.

import { and, eq, gte } from "drizzle-orm";
import type { Queries } from "#db/client.ts";
import { details, events, findings, reviews } from "#db/schema.ts";
import { isPanelRecord } from "#server/report/wording.ts";
import type { ReviewEvent } from "#server/schema/event.ts";
import type { Post, ReviewOpening } from "#server/schema/history.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import type { WholeFile } from "#server/schema/target.ts";
import { UserError } from "#server/user-error.ts";
import { addFiles, addMaterials } from "./contents.ts";
import { updateFacetCounts } from "./facets.ts";
import type { History } from "./history.ts";
import { reindex } from "./indexing.ts";
import { findRow, type ReviewRow } from "./list.ts";
import { updateOpenFindings } from "./open-findings.ts";
import { loopColumns } from "./rounds.ts";
import { freePositions } from "./search/position.ts";

// SQLite takes at most 32,766 values in one statement.
const EVENTS_PER_INSERT = 1000;

export async function beginReview(
  queries: Queries,
  review: Parameters<History["begin"]>[0],
): Promise<void> {
  const { request, coverage, material } = review;
  const models = [...new Set(review.models)].sort();
  const [position] = await freePositions(queries, [review.startedAt]);
  const opening = openingColumns(review);
  const { lastInsertRowid } = await queries.insert(reviews).values({
    ...opening,
    ...endingColumns(),
    models,
    position,
    address: review.address,
    ...(await loopColumns(queries, review)),
  });

  const reviewKey = Number(lastInsertRowid);
  await queries.insert(details).values({ reviewKey, request, coverage });
  await addMaterials(queries, [{ reviewKey, material }]);

  await updateFacetCounts(queries, [{ ...opening, target: review.target, models }], +1);
  await reindex(queries, [reviewKey]);
}

export async function appendEvents(
  queries: Queries,
  id: string,
  batch: ReviewEvent[],
): Promise<void> {
  const review = await findRow(queries, eq(reviews.id, id));
  if (!review) {
    throw new UserError(
      `the review ${id} is not in history, so its events cannot be stored.`,
      "Run the review again to store it.",
      "unreadable",
    );
  }

  await storeEvents(queries, review.key, batch);
}

export async function keepFiles(queries: Queries, id: string, files: WholeFile[]): Promise<void> {
  const review = await findRow(queries, eq(reviews.id, id));
  if (review) await addFiles(queries, [{ reviewKey: review.key, files }]);
}

export async function setPosted(queries: Queries, id: string, posted: Post): Promise<void> {
  const review = await findRow(queries, eq(reviews.id, id));
  if (review)
    await queries.update(details).set({ posted }).where(eq(details.reviewKey, review.key));
}

export async function appendEventsIfUnfinished(
  queries: Queries,
  id: string,
  batch: ReviewEvent[],
): Promise<void> {
  const review = await findRow(queries, eq(reviews.id, id));
  if (review?.status === "running") await storeEvents(queries, review.key, batch);
}

async function storeEvents(
  queries: Queries,
  reviewKey: number,
  batch: ReviewEvent[],
): Promise<void> {
  const [first] = batch;
  if (!first) return;

  const replaced = await queries
    .delete(events)
    .where(and(eq(events.reviewKey, reviewKey), gte(events.seq, first.seq)));

  const rows = batch.map((event) => ({ reviewKey, seq: event.seq, event }));
  for (let start = 0; start < rows.length; start += EVENTS_PER_INSERT) {
    await queries.insert(events).values(rows.slice(start, start + EVENTS_PER_INSERT));
  }

  // `panel.completed` is the last event, so replacing any event removes the record too.
  const record = batch.findLast((event) => event.type === "panel.completed")?.meta;
  if (record || replaced.rowsAffected > 0) await setEnding(queries, reviewKey, record);
}

/** With no record, the review is running again. */
async function setEnding(
  queries: Queries,
  reviewKey: number,
  record: ReviewRecord | undefined,
): Promise<void> {
  await queries.update(reviews).set(endingColumns(record)).where(eq(reviews.key, reviewKey));
  await queries
    .update(details)
    .set({ record: record ?? null })
    .where(eq(details.reviewKey, reviewKey));

  if (record) await updateOpenFindings(queries, record);

  // Those of an ending that this one replaces are not this record's.
  await queries.delete(findings).where(eq(findings.reviewKey, reviewKey));
  await reindex(queries, [reviewKey]);
}

type OpeningColumn = "id" | "startedAt" | "mode" | "target" | "repositoryId" | "reviewerCount";

/** The columns known at the start. An import fills them too. */
export function openingColumns(
  review: ReviewOpening,
): Pick<ReviewRow, OpeningColumn | "demo" | "evaluation"> {
  const { id, startedAt, request, target } = review;
  return {
    id,
    startedAt,
    mode: request.mode.name,
    target,
    repositoryId: target.repository?.id ?? null,
    reviewerCount: request.reviewers.length,
    demo: request.demo === true,
    evaluation: request.evaluation !== undefined,
  };
}

export function endingColumns(record?: ReviewRecord): Partial<ReviewRow> & { status: string } {
  return {
    status: record?.status ?? "running",
    reason: record?.reason ?? null,
    durationMs: record?.durationMs ?? null,
    actionableCount: record?.actionableCount ?? null,
    advisoryCount: record ? countAdvisories(record) : null,
    totalTokens: record?.usage?.totalTokens ?? null,
    costTotal: record?.usage?.costTotal || null,
  };
}

function countAdvisories(record: ReviewRecord): number {
  if (isPanelRecord(record)) return record.advisories.length;
  return record.findings.filter((finding) => !finding.actionable).length;
}
