import type { HistoryFilter } from "#server/schema/history-filter.ts";
import { UserError } from "#server/user-error.ts";
import type { History } from "./history.ts";
import { foldName } from "./search/terms.ts";

/** Short transactions let a running review write between them. */
const REVIEWS_PER_TRANSACTION = 200;

interface PruneOptions {
  until: number;
  /** It applies only to reviews, so if any field is set, the guard's decisions are kept. */
  filter?: HistoryFilter;
  dryRun?: boolean;
}

interface Pruned {
  reviews: number;
  decisions: number;
}

/** Deletes what is old, and then compacts the file, unless a review is running. */
export async function prune(history: History, options: PruneOptions): Promise<Pruned> {
  const { until, filter = {}, dryRun } = options;
  await assertOneRepository(history, filter.repository);

  const ids = await history.ids({ ...filter, until, ended: true, withEvaluations: true });
  const isUnfiltered = Object.values(filter).every((part) => part === undefined);

  if (dryRun) {
    return {
      reviews: ids.length,
      decisions: isUnfiltered ? await history.countDecisions(until) : 0,
    };
  }

  const decisions = isUnfiltered ? await history.removeDecisions(until) : 0;
  let reviews = 0;
  for (let start = 0; start < ids.length; start += REVIEWS_PER_TRANSACTION) {
    reviews += await history.remove(ids.slice(start, start + REVIEWS_PER_TRANSACTION));
  }

  if (reviews + decisions > 0 && (await history.unfinished()).length === 0) await history.compact();
  return { reviews, decisions };
}

async function assertOneRepository(history: History, name: string | undefined): Promise<void> {
  if (name === undefined) return;

  const { repositories } = await history.facets();
  const named = repositories.filter(({ label }) => foldName(label) === foldName(name));
  if (named.length < 2) return;

  throw new UserError(
    `${named.length} repositories are named ${JSON.stringify(name)}, so nothing was deleted.`,
    `Give --repository the path of one: ${named.map(({ path }) => path).join(", ")}.`,
  );
}
