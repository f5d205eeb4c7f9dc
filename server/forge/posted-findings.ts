// A pull request's open findings, which its summary carries from one run to the next. A CI job may
// have no history, and without them a second run could pass what the first one failed.

import { changesToOpen } from "#server/report/open-findings.ts";
import type { OpenFinding } from "#server/schema/memory.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import type { Post } from "./forge.ts";
import { isSummary, type OpenList, openListIn } from "./markers.ts";

/**
 * From the summary with the latest review. A bot's counts too: CI's token may have been replaced, or
 * a developer may run the review.
 */
export function postedOpenList(posts: Post[]): OpenList {
  const lists = posts
    .filter(({ body, isOwn, author }) => isSummary(body) && (isOwn || author?.isBot))
    .flatMap(({ body }) => openListIn(body) ?? []);

  return lists.toSorted((a, b) => a.at - b.at).at(-1) ?? { at: 0, entries: [] };
}

/** Once this review is posted: its own findings, earlier ones, then the closed; each by urgency. */
export function openListAfter(record: ReviewRecord, posts: Post[]): OpenList {
  const before = postedOpenList(posts);
  const changed = changesToOpen(before.entries, record);
  const all = [
    ...[...changed.values()].filter((open) => open !== undefined),
    ...before.entries.filter(({ finding }) => !changed.has(finding.identity)),
  ];

  const rank = ({ closed, reviewId }: OpenFinding): number =>
    closed ? 2 : Number(reviewId !== record.id);
  const entries = all
    .toSorted(
      (a, b) =>
        rank(a) - rank(b) ||
        a.finding.priority - b.finding.priority ||
        a.finding.identity.localeCompare(b.finding.identity, "en"),
    )
    .map(({ finding: { suggestion, ...finding }, ...open }) => ({ ...open, finding }));

  return { at: Math.max(before.at, record.startedAt), entries, isPartial: before.isPartial };
}
