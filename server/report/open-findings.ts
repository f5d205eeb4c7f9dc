// What a review's record leaves open for the branch's later reviews, and what it closes.

import type { Finding, SourceFinding } from "#server/schema/finding.ts";
import type { OpenFinding } from "#server/schema/memory.ts";
import type { Outcome, ReviewRecord } from "#server/schema/record.ts";
import { SEVERITIES } from "#server/schema/vocabulary.ts";
import {
  failsGate,
  findingsOf,
  gaveResult,
  highestPriority,
  isUrgent,
  type Listed,
  toFinding,
  votesIn,
} from "./findings.ts";
import { isPanelRecord } from "./wording.ts";

export interface ClosedFinding {
  identity: string;
  closed: NonNullable<OpenFinding["closed"]>;
  fileHash?: string;
}

const MOST_RAISING_FILES = 50;

/**
 * By identity. One of `others` replaces a stored entry only if that is closed: a review of other
 * content may have closed it, which says nothing of the code that `others` are about.
 */
export function combineOpen(
  stored: OpenFinding[],
  others: OpenFinding[],
): Map<string, OpenFinding> {
  const unclosed = stored.filter(({ closed }) => !closed);
  return new Map([...stored, ...others, ...unclosed].map((one) => [one.finding.identity, one]));
}

/** By identity, each entry that a review adds or replaces. One that it deletes is undefined. */
export function changesToOpen(
  before: OpenFinding[],
  record: ReviewRecord,
): Map<string, OpenFinding | undefined> {
  const known = new Map(before.map((open) => [open.finding.identity, open]));
  const changed = new Map<string, OpenFinding | undefined>();

  for (const open of openedBy(record)) {
    const earlier = known.get(open.finding.identity);
    if (!earlier || !outweighs(earlier, open)) changed.set(open.finding.identity, open);
  }

  for (const { identity, closed, fileHash } of closedBy(record)) {
    // If it is refuted on the same content as it was reported on, it cannot reopen.
    const open = known.get(identity);
    if (!open) continue;

    const isSameContent = open.fingerprint === record.target.fingerprint;
    const wasFixedInFile = closed === "refuted" && fileHash !== open.finding.fileHash;
    const entry = { ...open, closed: wasFixedInFile ? ("file_changed" as const) : closed };
    changed.set(identity, isSameContent ? undefined : entry);
  }
  return changed;
}

/** Neither a review that could not decide it nor a milder report of the same code undoes a failure. */
function outweighs(earlier: OpenFinding, { failedGate, finding }: OpenFinding): boolean {
  const isMilder =
    finding.priority > earlier.finding.priority && finding.anchor === earlier.finding.anchor;
  return earlier.failedGate && !earlier.closed && (!failedGate || isMilder);
}

export function openedBy(record: ReviewRecord): OpenFinding[] {
  const votesOf = votesIn(record);
  const files = new Set(
    record.coverage.flatMap(({ path, state }) => (state === "skipped" ? [] : path)),
  );

  return findingsOf(record).flatMap((listed): OpenFinding[] => {
    const { identity, path } = listed;
    const votes = votesOf(listed);
    const finders = findersOf(votes, record);
    const priority = highestPriority(listed, votes);

    const failedGate = failsGate(listed);
    const isOpen = failedGate || (votes.length > 0 && isUnsettled({ ...listed, priority }, record));
    const isLintersAlone = finders.length > 0 && finders.every(({ linter }) => linter);
    if (!identity || !isOpen || isLintersAlone) return [];

    const citesTarget = path !== undefined && files.has(path);
    const severity = SEVERITIES[priority] ?? listed.severity;
    return [
      {
        finding: {
          ...withoutOutcome(toFinding(listed)),
          actionable: true,
          identity,
          priority,
          severity,
        },
        reviewId: record.id,
        fingerprint: record.target.fingerprint,
        failedGate,
        citesTarget,
        raisedBy: citesTarget ? undefined : [...files].slice(0, MOST_RAISING_FILES),
        models: [...new Set(finders.flatMap(({ model }) => model ?? []))],
      },
    ];
  });
}

/**
 * The findings that the verifier cleared and, with no verifier, the open ones whose code changed.
 */
export function closedBy(record: ReviewRecord): ClosedFinding[] {
  const opened = new Set(openedBy(record).map(({ finding }) => finding.identity));

  return [...findingsOf(record), ...(record.noLongerReported ?? [])].flatMap((listed) => {
    const { identity, verification, codeChanged, priority, fileHash } = listed;
    const verdict = verification?.verdict;
    if (!identity || opened.has(identity) || verdict === "failed" || listed.excused) return [];

    if (codeChanged && (verdict || gaveResult(record))) return { identity, closed: "code_changed" };
    const isCleared = verdict === "refuted" || (verdict === "unsure" && priority > 0);
    return isCleared ? { identity, closed: "refuted", fileHash } : [];
  });
}

/** A P0 or P1 that lacked its quorum, in a review that did not get to decide it. */
function isUnsettled(listed: Listed, record: ReviewRecord): boolean {
  const { priority, verification, dismissal, preExisting } = listed;
  if (dismissal || preExisting) return false;
  if (!isUrgent(priority) || priority > (record.failOn ?? Infinity)) return false;
  if (!verification) return !gaveResult(record);

  const { verdict } = verification;
  return verdict === "failed" || (priority === 0 && verdict !== "refuted");
}

function findersOf(votes: SourceFinding[], record: ReviewRecord): Outcome[] {
  if (!isPanelRecord(record)) return record.reviewers;
  return record.reviewers.filter((one) =>
    votes.some(({ reviewerId }) => reviewerId === one.reviewerId),
  );
}

/** Without what one review decided about it. */
function withoutOutcome(finding: Finding): Finding {
  const { verification, standing, cameBack, carriedFrom, codeChanged, excused, ...words } = finding;
  return words;
}
