import type { DashboardService } from "#server/api/dashboard-service.ts";
import type { StoredReview } from "#server/schema/history.ts";
import { RefusalError } from "#server/schema/refusal-error.ts";

/** The review that a page acts on. Throws a RefusalError if it has gone since the page was drawn. */
export async function openedReview(
  id: string,
  service: Pick<DashboardService, "find">,
): Promise<StoredReview> {
  const lookup = await service.find(id);
  if (lookup?.state === "opened") return lookup.review;

  throw new RefusalError("this review is no longer in history.", "Start a new review.");
}
