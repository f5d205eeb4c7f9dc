// The findings of the review that an incremental one builds on. Its reviewers do not see that code
// again, so their silence about it means nothing.

import type { Cluster } from "#server/pipeline/cluster.ts";
import { Anchors } from "#server/pipeline/memory/anchors.ts";
import type { Target } from "#server/pipeline/target/target.ts";
import { failsGate, findingsOf, isUrgent, toFinding } from "#server/report/findings.ts";
import { combineOpen, openedBy } from "#server/report/open-findings.ts";
import type { Finding, Location } from "#server/schema/finding.ts";
import type { Memory, OpenFinding } from "#server/schema/memory.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import type { Hunk } from "#server/schema/target.ts";

/** What a review left open, and what would be open but for a dismissal, which may since be revoked. */
export function openIn(record: ReviewRecord): OpenFinding[] {
  const files = new Set(record.coverage.map(({ path }) => path));

  const dismissed = allFindings(record).flatMap((reported): OpenFinding[] => {
    const { dismissal, excused, verification, standing, cameBack, ...finding } = reported;
    const { identity, actionable, priority, path } = finding;
    if (!dismissal || !identity || !(actionable || isUrgent(priority))) return [];

    return [
      {
        finding: { ...finding, identity, actionable: true },
        reviewId: record.id,
        fingerprint: record.target.fingerprint,
        failedGate: actionable,
        citesTarget: path !== undefined && files.has(path),
        models: [],
      },
    ];
  });

  return [...openedBy(record), ...dismissed];
}

/** Adds what history may not hold for this branch, as when the earlier review was imported. */
export function withEarlierFindings(memory: Memory, record: ReviewRecord): Memory {
  const open = [...combineOpen(memory.open, openIn(record)).values()];
  return { ...memory, open, lastRound: allFindings(record) };
}

/**
 * Takes out of the clusters the earlier findings that do not fail the gate, and whose code is
 * unchanged and was not shown again. They would otherwise be listed as no longer reported.
 */
export async function separateUnreviewed(
  clusters: Cluster[],
  record: ReviewRecord,
  target: Target,
): Promise<{ clusters: Cluster[]; earlierFindings: Finding[] }> {
  const anchors = new Anchors(target);
  const isDecidedNow = ({ members, open }: Cluster): boolean => members.length > 0 || Boolean(open);
  const decided = new Set(clusters.filter(isDecidedNow).map(({ finding }) => finding.identity));

  const files = new Set(target.coverage.map(({ path }) => path));
  const earlierFiles = new Set(record.coverage.map(({ path }) => path));
  const earlierFindings: Finding[] = [];

  for (const finding of allFindings(record)) {
    const { identity, path = "", verification } = finding;
    const hasLeftTarget = earlierFiles.has(path) && !files.has(path);
    if (decided.has(identity) || hasLeftTarget || verification?.verdict === "refuted") continue;

    const found = await anchors.find(finding);
    const hunks = target.increment?.changes.find((change) => change.path === path)?.hunks ?? [];
    if (!found || hunks.some((hunk) => covers(hunk, found.location))) continue;

    // One that failed the gate and is not open today has been dismissed since.
    const dismissal = finding.dismissal ?? (failsGate(finding) ? {} : undefined);
    earlierFindings.push({ ...finding, location: found.location ?? finding.location, dismissal });
  }

  const kept = new Set(earlierFindings.map(({ identity }) => identity));
  return {
    clusters: clusters.filter(({ finding }) => !kept.has(finding.identity)),
    earlierFindings,
  };
}

function allFindings(record: ReviewRecord): Finding[] {
  return [...findingsOf(record).map(toFinding), ...(record.earlierFindings ?? [])];
}

function covers({ oldStart, newStart, lines }: Hunk, location: Location | undefined): boolean {
  if (!location) return false;

  const [start, side] = location.side ? [oldStart, /^[ -]/] : [newStart, /^[ +]/];
  const end = start + lines.filter((line) => side.test(line)).length;
  return location.startLine >= start && (location.endLine ?? location.startLine) < end;
}
