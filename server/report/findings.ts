// What a finding means for the gate, and how reports say so.

import { withoutPriorityTag } from "#server/report/priority.ts";
import type {
  Cluster,
  Finding,
  Place,
  SourceFinding,
  Verification,
} from "#server/schema/finding.ts";
import type { StoredReview } from "#server/schema/history.ts";
import type { PastFinding } from "#server/schema/memory.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import { UserError } from "#server/user-error.ts";
import { countOf, formatPlace, isPanelRecord, placementNote, shortId } from "./wording.ts";

/** A panel's cluster, or a single reviewer's finding. */
export type Listed = Cluster | Finding;

export const PRE_EXISTING_REJECTIONS = {
  no_change: "the target is not a change",
  not_outside_change: "it does not cite only code that the change leaves alone",
  disputed: "another report of it does not say so",
  open: "an earlier review of this branch left it open",
} as const;

/** A P0 or P1. One that lacks its quorum is worth a verifier's time. */
export function isUrgent(priority: number): boolean {
  return priority <= 1;
}

export function findingsOf(record: ReviewRecord): Listed[] {
  return isPanelRecord(record)
    ? [...record.confirmedClusters, ...record.advisories]
    : record.findings;
}

/** The finding that a user means by `C2`, `f2` or a member's `r1#F2`. Throws if there is none. */
export function findingNamed({ id, record }: StoredReview, name: string): Listed {
  const review = `review ${shortId(id)}`;
  if (!record) throw new UserError(`${review} is still running.`, "Wait until it has ended.");

  const findings = findingsOf(record);
  const found = findings.find((one) =>
    [one.id, ...("sourceFindingIds" in one ? one.sourceFindingIds : [])].some(
      (known) => known.toLowerCase() === name.trim().toLowerCase(),
    ),
  );
  if (found) return found;

  const ids = findings.map((one) => one.id).join(", ");
  throw new UserError(
    `${review} has no finding ${JSON.stringify(name)}.`,
    ids ? `Its findings are ${ids}.` : "It has none.",
  );
}

export function gaveResult({ status }: { status: string }): boolean {
  return status === "clean" || status === "has_findings";
}

/** How a finding relates to earlier reviews. Undefined without memory, and for a dismissed one. */
export function standingWord({ standing, cameBack, dismissal }: Listed): string | undefined {
  if (!standing || dismissal) return undefined;
  if (standing === "new") return "new";
  return cameBack ? "came back" : "still open";
}

export function isAdvisory(finding: Listed): boolean {
  return "confirmed" in finding ? !finding.confirmed : !finding.actionable;
}

export function failsGate(finding: Listed): boolean {
  return !isAdvisory(finding) && !finding.excused;
}

/** Those that fail the gate first, then by priority. */
export function byImportance<One extends Listed>(findings: One[]): One[] {
  return findings.toSorted(
    (a, b) => Number(failsGate(b)) - Number(failsGate(a)) || a.priority - b.priority,
  );
}

/** Why a finding does not fail the gate, in a word or two. Undefined if it does. */
export function excuseWord(finding: Listed): string | undefined {
  if (failsGate(finding)) return undefined;
  if (finding.dismissal) return "dismissed";
  if (finding.preExisting) return "pre-existing";
  if (finding.verification?.verdict === "refuted") return "refuted";
  return isAdvisory(finding) ? "advisory" : "below --fail-on";
}

export function toFinding(listed: Listed): Finding {
  if (!("confirmed" in listed)) return listed;

  const {
    confirmed,
    supportCount: _support,
    actionableSupportCount: _votes,
    supportingReviewerIds: _reviewers,
    sourceFindingIds: _sources,
    ...words
  } = listed;

  return { ...words, actionable: confirmed };
}

/** The actionable findings that make up each of a record's findings. */
export function votesIn(record: ReviewRecord): (listed: Listed) => SourceFinding[] {
  const sources = isPanelRecord(record) ? record.sourceFindings : [];
  const byId = new Map(sources.map((source) => [source.id, source]));

  return (listed) =>
    ("sourceFindingIds" in listed ? listed.sourceFindingIds : [])
      .flatMap((id) => byId.get(id) ?? [])
      .filter(({ finding }) => finding.actionable);
}

/** The highest priority among a finding's votes, whichever reviewer's words it shows. */
export function highestPriority(listed: Listed, votes: SourceFinding[]): number {
  return Math.min(listed.priority, ...votes.map(({ finding }) => finding.priority));
}

/** For a panel that passed over P0 or P1 findings which were neither dismissed nor refuted. */
export function unverifiedNotice(record: ReviewRecord): string | undefined {
  if (record.status !== "clean" || !isPanelRecord(record)) return undefined;

  const votesOf = votesIn(record);
  const doubts = record.advisories.filter(
    (cluster) =>
      cluster.actionableSupportCount > 0 &&
      !cluster.dismissal &&
      !cluster.preExisting &&
      cluster.verification?.verdict !== "refuted" &&
      isUrgent(highestPriority(cluster, votesOf(cluster))),
  );
  if (doubts.length === 0) return undefined;

  const ids = doubts.map(({ id }) => id).join(", ");
  const fate = doubts.some(({ verification }) => verification) ? "unrefuted" : "unverified";
  return (
    `Clean, but ${countOf(doubts.length, "P0 or P1 finding")} lacked the quorum and went ` +
    `${fate}: ${ids}. Read before you go on.`
  );
}

export function hasFailedVerifier(record: ReviewRecord): boolean {
  return verdictsOf(record).includes("failed");
}

function verdictsOf(record: ReviewRecord): Verification["verdict"][] {
  return [...findingsOf(record), ...(record.noLongerReported ?? [])].flatMap(
    ({ verification }) => verification?.verdict ?? [],
  );
}

/** Such as `2 confirmed, 1 refuted`. */
export function describeVerdicts(record: ReviewRecord): string {
  const counts = [...Map.groupBy(verdictsOf(record).sort(), (verdict) => verdict)].map(
    ([verdict, { length }]) => `${length} ${verdict}`,
  );

  return counts.join(", ") || "nothing to verify";
}

/** A finding's labelled notes, for any format. The texts may come from a model or a user. */
export function remarksOn(finding: Listed): [label: string, text: string][] {
  const { dismissal, verification, carriedFrom, excused } = finding;
  const remarks = {
    Standing: standingWord(finding),
    [dismissal?.shared ? `Dismissed by ${dismissal.by ?? "the team"}` : "Dismissed"]:
      dismissal && (dismissal.reason || "no reason given"),
    "Pre-existing": ageOf(finding),
    Gate: excused === "below_fail_on" && "does not fail it, being below --fail-on",
    Verifier: verification && `${verification.verdict}: ${verification.reason}`,
    Carried:
      carriedFrom &&
      `open since review ${shortId(carriedFrom)}, and not refuted, fixed or dismissed`,
  };

  return Object.entries(remarks).flatMap(([label, text]) => (text ? [[label, text]] : []));
}

function ageOf({ preExisting, preExistingRejected }: Listed): string | undefined {
  if (preExisting) return "older than the change, so it does not fail the gate";
  return preExistingRejected && `claimed, but ${PRE_EXISTING_REJECTIONS[preExistingRejected]}`;
}

/** Such as `src/pay.ts:42, src/refund.ts:7 (not found)`. Empty for a finding with one place. */
export function describeOtherPlaces(
  { alsoAt = [] }: Listed,
  format = (place: string): string => place,
): string {
  const noteOn = ({ unlocated, location }: Place): string => {
    if (unlocated) return " (not found)";
    return location?.side ? " (before the change)" : "";
  };

  return alsoAt.map((place) => format(formatPlace(place) ?? "") + noteOn(place)).join(", ");
}

export function toPastFinding(finding: Listed): PastFinding | undefined {
  const { identity, summary, evidence, impact, recommendation } = finding;
  if (identity === undefined) return undefined;

  const words = { summary, evidence, impact, recommendation };
  return { identity, ...words, ...toPastPlace(finding), alsoAt: finding.alsoAt?.map(toPastPlace) };
}

function toPastPlace({ path, location, anchor, surroundings }: Place): Place {
  return { path, location, anchor, surroundings };
}

/** What a dismissal of this finding covers. Undefined if its review had no memory. */
export function toDismissed(
  finding: Listed,
  record: ReviewRecord,
): (PastFinding & { priority: number }) | undefined {
  const past = toPastFinding(finding);
  return past && { ...past, priority: highestPriority(finding, votesIn(record)(finding)) };
}

/** A finding's title and paragraphs as plain text. */
export function plainWords(finding: Listed): string {
  const { evidence, impact, recommendation } = finding;
  const labelled = [
    ["Impact", impact],
    ["Recommendation", recommendation],
    ["Suggestion", finding.suggestion && `replace the cited lines with:\n${finding.suggestion}`],
    ["Note", placementNote(finding)],
    ["Also at", describeOtherPlaces(finding)],
    ...remarksOn(finding),
  ].flatMap(([label, text]) => (text ? `${label}: ${text}` : []));

  return [withoutPriorityTag(finding.summary), evidence, ...labelled].filter(Boolean).join("\n\n");
}
