// A loop is the reviews of one subject, in order. An agent's rounds are separate commands, since it
// fixes the code between them, so a loop is recognised by what is reviewed and not by who asks.

import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { eq } from "drizzle-orm";
import type { Queries } from "#db/client.ts";
import { reviews } from "#db/schema.ts";
import { nameOfPullRequest } from "#server/report/wording.ts";
import type { HistoryEntry, ReviewOpening } from "#server/schema/history.ts";
import type { GitChange } from "#server/schema/request.ts";
import type { PlannedReview } from "./history.ts";
import { entryOf, findRow, type ReviewRow } from "./list.ts";

/** After this long, the same request is taken to be about new work. */
const MAX_PAUSE_MS = 12 * 60 * 60 * 1000;

/** The loop and round of a new review. A retry keeps those of the review that it retries. */
export async function loopColumns(
  queries: Queries,
  review: ReviewOpening,
): Promise<Pick<ReviewRow, "loopId" | "round" | "subject" | "commandId">> {
  const { loop, job } = review.request;
  const columns = { subject: subjectOf(review), commandId: loop?.id ?? null };

  const retried = job.kind === "retry" && (await findRow(queries, eq(reviews.id, job.of)));
  if (retried) return { ...columns, loopId: retried.loopId, round: retried.round };

  const last = (await listEarlierRounds(queries, review)).at(-1);
  return { ...columns, loopId: last?.loopId ?? review.id, round: (last?.round ?? 0) + 1 };
}

export async function listRounds(queries: Queries, id: string): Promise<HistoryEntry[]> {
  const review = await findRow(queries, eq(reviews.id, id));
  return review ? listLoop(queries, review.loopId) : [];
}

export async function listEarlierRounds(
  queries: Queries,
  planned: PlannedReview,
): Promise<HistoryEntry[]> {
  const { demo, evaluation, loop } = planned.request;
  if (demo || evaluation) return [];

  const sibling = loop && (await findRow(queries, eq(reviews.commandId, loop.id)));
  if (sibling) return listLoop(queries, sibling.loopId);

  const last = await findRow(queries, eq(reviews.subject, subjectOf(planned)));
  return last && leavesLoopOpen(last, planned.startedAt) ? listLoop(queries, last.loopId) : [];
}

function leavesLoopOpen({ status, startedAt, durationMs }: ReviewRow, now: number): boolean {
  return status !== "clean" && now - startedAt - (durationMs ?? 0) <= MAX_PAUSE_MS;
}

/** A hash of the request, not of the content, which changes with every fix. */
function subjectOf({ request, target: { root, repository } }: PlannedReview): string {
  const { change, paths, instructions } = request.target;
  const place = repository?.branch ? [repository.id, repository.branch] : [root];
  const files = [...new Set(paths.map((path) => resolve(request.cwd, path)))].sort();

  // Instructions count only if they are the whole target, since agents reword them each round.
  const words = change || files.length > 0 ? "" : instructions;

  const subject = [place, request.mode.name, change && nameOf(change), files, words];
  return createHash("sha256").update(JSON.stringify(subject)).digest("hex").slice(0, 32);
}

function nameOf(change: GitChange): string {
  if (change.kind !== "base")
    return change.kind === "commit" ? `commit ${change.rev}` : change.kind;

  const { ref, head, pullRequest } = change;
  if (pullRequest) return `pull request ${nameOfPullRequest(pullRequest)}`;
  return head ? `base ${ref} head ${head}` : `base ${ref}`;
}

async function listLoop(queries: Queries, loopId: string): Promise<HistoryEntry[]> {
  const rows = await queries
    .select()
    .from(reviews)
    .where(eq(reviews.loopId, loopId))
    .orderBy(reviews.round, reviews.key);

  return rows.map(entryOf);
}
