import type { HistoryReader } from "#server/history/history.ts";
import type {
  ExportedDismissal,
  ExportedEvaluation,
  ExportedReview,
} from "#server/schema/exported-review.ts";
import type { HistoryFilter } from "#server/schema/history-filter.ts";
import { portable, toExportedRequest } from "./portable.ts";

/** The dismissals that no exported review holds, since their own review was deleted. */
export async function exportDismissals(history: HistoryReader): Promise<ExportedDismissal[]> {
  const reviews = new Set(await history.ids({ withEvaluations: true }));
  const orphans = (await history.dismissals()).filter(({ reviewId }) => !reviews.has(reviewId));

  return orphans.map((dismissed) => ({ exportVersion: 1, dismissed }));
}

export async function* exportEvaluations(
  history: HistoryReader,
): AsyncGenerator<ExportedEvaluation> {
  for (const { id } of await history.evaluations()) {
    const evaluation = await history.evaluation(id);
    if (evaluation) yield { exportVersion: 1, evaluation };
  }
}

/** The reviews that have ended, oldest first and one at a time. */
export async function* exportReviews(
  history: HistoryReader,
  filter: HistoryFilter,
): AsyncGenerator<ExportedReview> {
  for (const id of await history.ids({ ...filter, ended: true, withEvaluations: true })) {
    const triage = await history.triage(id);
    const answers = await history.answers(id);
    const events = await history.events(id);
    const material = await history.material(id);
    const files = await history.files(id);
    const review = await history.get(id);

    // It is read last, so that one deleted meanwhile is left out, and not written in part.
    const entry = await history.entry(id);
    if (!entry || !material || !review?.record) continue;

    const { startedAt, target, loopId, round, models } = entry;
    const { request, coverage, record, posted } = review;
    yield portable({
      exportVersion: 1,
      id,
      startedAt,
      loopId,
      round,
      models,
      request: toExportedRequest(request),
      target,
      coverage,
      record,
      triage,
      ...(answers.length > 0 && { answers }),
      events,
      material,
      ...(files.length > 0 && { files }),
      ...(posted && { posted }),
    });
  }
}
