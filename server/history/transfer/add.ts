import { randomUUID } from "node:crypto";
import { and, eq, inArray, max } from "drizzle-orm";
import type { Queries } from "#db/client.ts";
import { insertRows, listOf } from "#db/insert-rows.ts";
import { answers, details, events, reviews } from "#db/schema.ts";
import { addFiles, addMaterials } from "#server/history/contents.ts";
import { addDismissals, toStoredDismissal } from "#server/history/dismissals.ts";
import { addEvaluation } from "#server/history/evaluations.ts";
import { updateFacetCounts } from "#server/history/facets.ts";
import type { ImportCounts } from "#server/history/history.ts";
import { indexReviews } from "#server/history/indexing.ts";
import { freePositions } from "#server/history/search/position.ts";
import { endingColumns, openingColumns } from "#server/history/write.ts";
import { findingsOf } from "#server/report/findings.ts";
import type { ExportedLine, ExportedReview } from "#server/schema/exported-review.ts";
import type { StoredDismissal } from "#server/schema/memory.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import { fromExportedRequest } from "./portable.ts";

interface ReviewToInsert extends Omit<ExportedReview, "request"> {
  request: ReviewRequest;
  key: number;
  position: number;
  mode: string;
}

/** No address, so nothing connects to it; no subject, so no later review continues its loop. */
const IMPORTED_COLUMNS = { imported: true, address: "", subject: "" };

export async function addLines(queries: Queries, lines: ExportedLine[]): Promise<ImportCounts> {
  const incoming = lines.flatMap((line) => ("record" in line ? line : []));
  const fresh = await withoutStored(queries, incoming);
  await addReviews(queries, fresh);
  for (const line of lines) {
    if ("evaluation" in line) await addEvaluation(queries, line.evaluation);
  }

  // A later review repeats the dismissal that it inherited. The first with that time is the one kept.
  const entries = [
    ...lines.flatMap((line) => ("dismissed" in line ? line.dismissed : [])),
    ...fresh.flatMap(dismissalsIn),
  ];
  return {
    reviews: fresh.length,
    dismissals: await addDismissals(queries, entries, { imported: true }),
  };
}

function dismissalsIn({ record, triage }: ExportedReview): StoredDismissal[] {
  return findingsOf(record).flatMap((finding) => {
    const decision = triage[finding.id];
    return (decision?.state === "dismissed" && toStoredDismissal(finding, record, decision)) || [];
  });
}

async function addReviews(queries: Queries, fresh: ExportedReview[]): Promise<void> {
  const batch = await assignKeys(queries, fresh);

  await insertRows(
    queries,
    reviews,
    batch.map((review) => ({
      ...review,
      ...openingColumns(review),
      ...endingColumns(review.record),
      ...IMPORTED_COLUMNS,
    })),
  );

  const owned = batch.map((review) => ({ ...review, reviewKey: review.key }));
  await insertRows(queries, details, owned);
  await addMaterials(queries, owned);
  await addFiles(queries, owned);
  await insertRows(
    queries,
    events,
    batch.flatMap((review) =>
      review.events.map((event) => ({ reviewKey: review.key, seq: event.seq, event })),
    ),
  );

  await insertRows(
    queries,
    answers,
    batch.flatMap(({ key, answers = [] }) => answers.map((answer) => ({ reviewKey: key, answer }))),
  );

  const counted = batch.map((review) => ({
    ...review,
    evaluation: Boolean(review.request.evaluation),
  }));
  await updateFacetCounts(queries, counted, +1);
  await indexReviews(
    queries,
    batch.map((review) => ({ ...review, ...IMPORTED_COLUMNS })),
  );
}

async function withoutStored(
  queries: Queries,
  incoming: ExportedReview[],
): Promise<ExportedReview[]> {
  const rows = await queries
    .select({ id: reviews.id })
    .from(reviews)
    .where(inArray(reviews.id, listOf(incoming.map(({ id }) => id))));
  const known = new Set(rows.map(({ id }) => id));

  return incoming.filter(({ id }) => !known.has(id) && known.add(id));
}

async function assignKeys(queries: Queries, fresh: ExportedReview[]): Promise<ReviewToInsert[]> {
  const [last] = await queries.select({ key: max(reviews.key) }).from(reviews);
  const positions = await freePositions(
    queries,
    fresh.map(({ startedAt }) => startedAt),
  );

  // A file must not add rounds to a loop that ran here, whose next round would read them.
  const rows = await queries
    .select({ loopId: reviews.loopId })
    .from(reviews)
    .where(
      and(
        inArray(reviews.loopId, listOf(fresh.map(({ loopId }) => loopId))),
        eq(reviews.imported, false),
      ),
    );
  const localLoops = new Set(rows.map(({ loopId }) => loopId));

  return fresh.map((review, offset) => ({
    ...review,
    request: fromExportedRequest(review.request),
    key: (last?.key ?? 0) + 1 + offset,
    position: positions[offset] ?? 0,
    mode: review.request.mode.name,
    models: [...new Set(review.models)].sort(),
    loopId: localLoops.has(review.loopId) ? randomUUID() : review.loopId,
  }));
}
