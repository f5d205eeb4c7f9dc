// What a review or a loop needs from history before it runs.

import { realpath } from "node:fs/promises";
import { dataDirectory } from "#server/config/paths.ts";
import { historyExists, lazyHistory } from "#server/history/access.ts";
import type { EarlierQuery } from "#server/history/earlier-review.ts";
import type { History, PlannedReview } from "#server/history/history.ts";
import { findRepository } from "#server/pipeline/target/git/repository.ts";
import { combineOpen } from "#server/report/open-findings.ts";
import type { EarlierReview, HistoryEntry, ReviewOpening } from "#server/schema/history.ts";
import { type Memory, NO_MEMORY, type OpenFinding } from "#server/schema/memory.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import { messageOf } from "#server/user-error.ts";

/** What earlier reviews found. A review that stores nothing still reads a history that exists. */
export async function loadMemory(
  review: ReviewOpening | undefined,
  { env, history }: { env: NodeJS.ProcessEnv; history(): Promise<History> },
  warn: (message: string) => void,
): Promise<Memory> {
  if (!review || review.request.demo) return NO_MEMORY;

  const { sharedDismissals = [], postedFindings = [], loop } = review.request;
  let stored = NO_MEMORY;
  let posted = postedFindings;
  try {
    const hasHistory = review.request.history || historyExists(dataDirectory(env));
    if (hasHistory) {
      stored = await (await history()).recall(review);
      posted = await fromOtherHistories(posted, await history());
    }
  } catch (error) {
    warn(`earlier findings and dismissals are ignored: ${messageOf(error)}`);
  }

  // Under `--no-history`, the loop passes its last round in the request.
  const { findings = stored.lastRound, open = [] } = loop?.lastRound ?? {};
  const byIdentity = combineOpen(stored.open, posted);
  for (const one of open) byIdentity.set(one.finding.identity, one);

  return {
    findings: stored.findings,
    dismissals: [...stored.dismissals, ...sharedDismissals],
    open: [...byIdentity.values()],
    lastRound: findings,
  };
}

/** Of a review that ran here, history knows more: what has been closed since. */
async function fromOtherHistories(posted: OpenFinding[], history: History): Promise<OpenFinding[]> {
  const entries = await Promise.all(posted.map(({ reviewId }) => history.entry(reviewId)));
  return posted.filter((_, index) => !entries[index] || entries[index].imported);
}

/** Undefined if there is none or history is unusable. The whole target is then reviewed. */
export async function loadEarlierReview(
  { target, id }: Omit<EarlierQuery, "mode">,
  source: { request: ReviewRequest; env: NodeJS.ProcessEnv; history(): Promise<History> },
  warn: (message: string) => void,
): Promise<EarlierReview | undefined> {
  const { request, env, history } = source;

  try {
    if (!historyExists(dataDirectory(env))) return undefined;
    return await (await history()).earlierReview({ target, id, mode: request.mode.name });
  } catch (error) {
    warn(`cannot read the earlier review: ${messageOf(error)}`);
    return undefined;
  }
}

/**
 * The fingerprints of the targets on which earlier rounds of this request's loop had findings.
 * It never throws and creates no database: the review itself reports a history that is unusable.
 */
export async function failedTargetsBefore(
  dataDirectory: string,
  request: ReviewRequest,
): Promise<string[]> {
  if (!request.history || !historyExists(dataDirectory)) return [];

  const rounds = await readEarlierRounds(dataDirectory, request).catch(() => []);
  const failed = rounds.filter(({ status }) => status === "has_findings");

  return [...new Set(failed.flatMap(({ target }) => target.fingerprint ?? []))];
}

async function readEarlierRounds(
  dataDirectory: string,
  request: ReviewRequest,
): Promise<HistoryEntry[]> {
  const target = await findPlace(request.cwd);
  const history = await lazyHistory(dataDirectory)();

  try {
    return await history.earlierRounds({ request, target, startedAt: Date.now() });
  } finally {
    history.close();
  }
}

async function findPlace(cwd: string): Promise<PlannedReview["target"]> {
  const repository = await findRepository(cwd, process.env, undefined).catch(() => undefined);
  return { root: repository?.root ?? (await realpath(cwd)), repository };
}
