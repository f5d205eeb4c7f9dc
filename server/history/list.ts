// Lists reviews, and finds one by the start of its id.

import { and, desc, eq, gte, inArray, lt, type SQL } from "drizzle-orm";
import type { Queries } from "#db/client.ts";
import { details, reviews, SESSION_FILE } from "#db/schema.ts";
import { shortId } from "#server/report/wording.ts";
import type { HistoryEntry } from "#server/schema/history.ts";
import type { TargetSummary } from "#server/schema/target.ts";
import { UserError } from "#server/user-error.ts";
import type { Page, ReviewSelection } from "./history.ts";
import { withRepositoryId } from "./repositories.ts";
import { positionsOf } from "./search/query.ts";

export type ReviewRow = typeof reviews.$inferSelect;

export async function listReviews(queries: Queries, page: Page): Promise<HistoryEntry[]> {
  const positions = positionsOf(await withRepositoryId(queries, page));
  const rows = await queries
    .select()
    .from(reviews)
    .where(inArray(reviews.position, positions))
    .orderBy(desc(reviews.position));

  return rows.map(entryOf);
}

export async function listIds(queries: Queries, selection: ReviewSelection): Promise<string[]> {
  const positions = positionsOf(await withRepositoryId(queries, selection));
  const rows = await queries
    .select({ id: reviews.id })
    .from(reviews)
    .where(inArray(reviews.position, positions))
    .orderBy(reviews.position);

  return rows.map(({ id }) => id);
}

/** The newest review that meets the condition. */
export async function findRow(queries: Queries, where: SQL): Promise<ReviewRow | undefined> {
  return queries.select().from(reviews).where(where).orderBy(desc(reviews.key)).limit(1).get();
}

export async function readEntry(queries: Queries, id: string): Promise<HistoryEntry | undefined> {
  const row = await findRow(queries, eq(reviews.id, id));
  return row && entryOf(row);
}

export function countReviews(queries: Queries): Promise<number> {
  return queries.$count(reviews);
}

export async function listUnfinished(queries: Queries): Promise<{ id: string; address: string }[]> {
  return queries
    .select({ id: reviews.id, address: reviews.address })
    .from(reviews)
    .where(eq(reviews.status, "running"))
    .orderBy(reviews.startedAt);
}

export function entryOf(row: ReviewRow): HistoryEntry {
  return {
    id: row.id,
    status: row.status as HistoryEntry["status"],
    reason: row.reason ?? undefined,
    startedAt: row.startedAt,
    durationMs: row.durationMs ?? undefined,
    mode: row.mode,
    target: row.target as TargetSummary,
    reviewerCount: row.reviewerCount,
    models: row.models,
    actionableCount: row.actionableCount ?? undefined,
    advisoryCount: row.advisoryCount ?? undefined,
    totalTokens: row.totalTokens ?? undefined,
    costTotal: row.costTotal ?? undefined,
    demo: row.demo || undefined,
    evaluation: row.evaluation || undefined,
    imported: row.imported || undefined,
    loopId: row.loopId,
    round: row.round,
  };
}

export async function listBySession(queries: Queries, file: string): Promise<string[]> {
  const rows = await queries
    .select({ id: reviews.id })
    .from(details)
    .innerJoin(reviews, eq(reviews.key, details.reviewKey))
    .where(eq(SESSION_FILE, file))
    .orderBy(reviews.startedAt, reviews.key);

  return rows.map(({ id }) => id);
}

const IDS_SHOWN = 5;
const LAST_CHARACTER = "\u{10FFFF}";

export async function resolveId(queries: Queries, prefix: string): Promise<string> {
  const matches = await idsStartingWith(queries, prefix.trim().toLowerCase());
  const quoted = JSON.stringify(prefix);

  const [first, second] = matches;
  if (first === undefined) {
    throw new UserError(`no review has an id that starts with ${quoted}.`, await hint(queries));
  }
  if (second === undefined) return first;

  const more = matches.length > IDS_SHOWN ? " and more" : "";
  throw new UserError(
    `several reviews have an id that starts with ${quoted}.`,
    `Give more of the id: it could be ${matches.slice(0, IDS_SHOWN).join(", ")}${more}.`,
  );
}

/** Ids are lower-case UUIDs. A range uses their index and, unlike LIKE, has no wildcards. */
async function idsStartingWith(queries: Queries, prefix: string): Promise<string[]> {
  if (prefix === "") return [];

  const rows = await queries
    .select({ id: reviews.id })
    .from(reviews)
    .where(and(gte(reviews.id, prefix), lt(reviews.id, prefix + LAST_CHARACTER)))
    .orderBy(desc(reviews.startedAt))
    .limit(IDS_SHOWN + 1);

  return rows.map((row) => row.id);
}

async function hint(queries: Queries): Promise<string> {
  const recent = await listReviews(queries, { limit: IDS_SHOWN });
  if (recent.length === 0) return "History is empty: run a review first, or `pi-review demo`.";

  const ids = recent.map((entry) => shortId(entry.id)).join(", ");
  return `Run \`pi-review history\` to list them; the latest are ${ids}.`;
}
