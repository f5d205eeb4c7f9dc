// Writes the gate's decision as the documented record: a single review's, or a panel's.

import { failsGate, toFinding } from "#server/report/findings.ts";
import { sumUsage } from "#server/report/usage-sum.ts";
import { shortId } from "#server/report/wording.ts";
import type { Finding, Cluster as RecordCluster } from "#server/schema/finding.ts";
import type { ReviewOpening } from "#server/schema/history.ts";
import { retryOf } from "#server/schema/job.ts";
import type {
  Outcome,
  PanelRecord,
  ReviewerReport,
  ReviewRecord,
  Setup,
  SingleRecord,
} from "#server/schema/record.ts";
import type { Status, Verdict } from "#server/schema/vocabulary.ts";
import type { ModelUse } from "./context.ts";
import { type Concern, hasFinished } from "./gate/concerns.ts";
import type { DecidedCluster, Decision } from "./gate/gate.ts";
import { explainPanel, explainSingle } from "./gate/reasons.ts";
import { sourceFindingsOf } from "./match/match.ts";

/** What the record tells beside the decision. */
export interface ReviewFacts extends ReviewOpening {
  endedAt: number;
  reports: ReviewerReport[];
  concerns: Concern[];
  adjudicator?: ModelUse;
  verifier?: ModelUse;
  /** How many parts the target was split into. */
  parts?: number;
  setup?: Setup;
  earlierFindings?: Finding[];
}

const VERDICT_OF_STATUS: Record<Status, Verdict> = {
  clean: "approve",
  has_findings: "request_changes",
  needs_human: "needs_clarification",
  blocked: "blocked",
};

export function writeRecord(decision: Decision, facts: ReviewFacts): ReviewRecord {
  const [only, ...others] = facts.reports;
  const isListed = ({ members, counts }: DecidedCluster): boolean => members.length > 0 || counts;
  const listed = { ...decision, clusters: decision.clusters.filter(isListed) };
  const record =
    only && others.length === 0 ? singleRecord(listed, facts, only) : panelRecord(listed, facts);

  // If a reviewer did not finish, an unreported finding may still be there.
  const isComplete = facts.reports.every(({ result }) => hasFinished(result));
  const gone = isComplete ? decision.clusters.filter((cluster) => !isListed(cluster)) : [];

  const failedTargets = facts.request.loop?.failedTargets ?? [];
  const isUnchanged = failedTargets.some((fingerprint) => fingerprint === facts.target.fingerprint);

  return {
    ...record,
    ...(gone.length > 0 && { noLongerReported: gone.map(findingOf) }),
    ...(record.status === "clean" && isUnchanged && { unchangedSinceFindings: true }),
  };
}

function singleRecord(
  decision: Decision,
  facts: ReviewFacts,
  report: ReviewerReport,
): SingleRecord {
  const { status, concern, clusters } = decision;
  const { result } = report;
  const findings = clusters.map(
    (cluster, index): Finding => ({
      ...findingOf(cluster),
      id: cluster.members[0]?.finding.id ?? `F${index + 1}`,
      actionable: cluster.counts,
    }),
  );

  // A session is not created until the target has been read.
  const session = facts.target.fingerprint ? facts.request.session : undefined;
  const keepsVerdict = !concern && status === result.status;

  return {
    ...result,
    ...commonFields(decision, facts, explainSingle(status, findings)),
    verdict: keepsVerdict ? result.verdict : VERDICT_OF_STATUS[status],
    parseError: result.parseError ?? concern?.reason,
    findings,
    actionableCount: findings.filter(failsGate).length,
    sessionHandle: session?.file,
    model: facts.request.model ?? null,
    reviewers: [toOutcome(report, result.verdictSource === "parsed")],
  };
}

function panelRecord(decision: Decision, facts: ReviewFacts): PanelRecord {
  const { status, concern } = decision;
  const { request, reports, adjudicator } = facts;

  const reviewers = reports.map((report) => toOutcome(report, hasFinished(report.result)));
  const voters = reviewers.filter(({ contributed }) => contributed).map((one) => one.reviewerId);
  const clusters = decision.clusters
    .map((cluster) => toRecordCluster(cluster, voters))
    .toSorted(
      (a, b) =>
        Number(b.confirmed) - Number(a.confirmed) ||
        a.priority - b.priority ||
        b.actionableSupportCount - a.actionableSupportCount,
    )
    .map((cluster, index) => ({ ...cluster, id: `C${index + 1}` }));

  const confirmedClusters = clusters.filter(({ confirmed }) => confirmed);
  const adjudicatorError = facts.concerns.find(({ source }) => source === "adjudicator")?.reason;

  return {
    ...commonFields(decision, facts, explainPanel(clusters, request)),
    strategy: "panel",
    verdict: VERDICT_OF_STATUS[status],
    verdictSource: "parsed",
    parseError: adjudicatorError ?? concern?.reason,
    findings: confirmedClusters.map(toFinding),
    actionableCount: clusters.filter(failsGate).length,
    model: commonValue(reports.map(({ model }) => model)) ?? null,
    panelPreset: request.panelPreset,
    configuredReviewers: reports.length,
    successfulReviewers: voters.length,
    consensusPolicy: request.consensus.policy,
    consensusThreshold: request.consensus.threshold,
    panelHealth: concern?.status ?? "healthy",
    confirmedClusters,
    advisories: clusters.filter(({ confirmed }) => !confirmed),
    reviewers,
    sourceFindings: sourceFindingsOf(reports),
    adjudicationUsed: adjudicator !== undefined,
    adjudicationErrors: adjudicatorError ? [adjudicatorError] : undefined,
    adjudicationModel: adjudicator?.model,
    adjudicationUsage: adjudicator?.usage,
  };
}

type CommonFields = Omit<
  ReviewRecord,
  "verdict" | "verdictSource" | "findings" | "actionableCount" | "model" | "reviewers"
>;

function commonFields(decision: Decision, facts: ReviewFacts, reason: string): CommonFields {
  const { status, concern, coverage } = decision;
  const { request, reports, adjudicator, verifier } = facts;

  return {
    metaVersion: 1,
    id: facts.id,
    reviewMode: request.mode.name,
    status,
    reason: concern?.reason ?? reason,
    fix: concern && fixFor(concern, facts),
    startedAt: facts.startedAt,
    durationMs: Math.max(0, facts.endedAt - facts.startedAt),
    thinking: commonValue(reports.map(({ thinking }) => thinking)),
    usage: sumUsage([...reports, adjudicator, verifier].map((spender) => spender?.usage)),
    target: facts.target,
    coverage,
    parts: facts.parts,
    setup: facts.setup,
    earlierFindings: facts.earlierFindings?.length ? facts.earlierFindings : undefined,
    failOn: request.failOn,
    verifier,
    missedInput: facts.concerns.some(({ source }) => source === "late-input") || undefined,
    retryOf: retryOf(request.job),
    evaluation: request.evaluation,
    demo: request.demo,
  };
}

function fixFor({ fix, canRetry }: Concern, facts: ReviewFacts): string | undefined {
  if (!canRetry) return fix;

  const again = isRetriable(facts)
    ? `To run only what failed again: \`pi-review retry ${shortId(facts.id)}\`.`
    : "Run the review again.";
  return fix ? `${fix} ${again}` : again;
}

function isRetriable({ request, target, concerns }: ReviewFacts): boolean {
  const { job, session } = request;
  const isStored =
    request.history && !request.demo && !request.evaluation && target.fingerprint !== undefined;
  const missedInput = concerns.some(({ source }) => source === "late-input");

  return isStored && job.kind !== "merge" && session?.kind !== "continue" && !missedInput;
}

function findingOf({ finding, verification, excused, open, carried }: DecidedCluster): Finding {
  return {
    ...finding,
    verification,
    excused,
    carriedFrom: carried ? open?.reviewId : undefined,
    codeChanged: open ? !open.codeUnchanged || undefined : finding.codeChanged,
  };
}

function toRecordCluster(cluster: DecidedCluster, voters: string[]): RecordCluster {
  const { members, votes, counts } = cluster;
  const { actionable: _actionable, ...words } = findingOf(cluster);
  const supporters = voters.filter((id) => members.some(({ reviewerId }) => reviewerId === id));

  return {
    ...words,
    confirmed: counts,
    supportCount: supporters.length,
    actionableSupportCount: votes.length,
    supportingReviewerIds: supporters.sort(),
    sourceFindingIds: members.map(({ id }) => id),
  };
}

function toOutcome({ result, ...run }: ReviewerReport, contributed: boolean): Outcome {
  const { findings: _findings, actionableCount: _count, answer: _answer, ...judgement } = result;
  const runtimeError = result.verdictSource === "runtime_error" ? result.parseError : undefined;

  return { ...run, ...judgement, contributed, runtimeError };
}

function commonValue(values: readonly (string | null | undefined)[]): string | undefined {
  const distinct = new Set(values.map((value) => value ?? undefined));
  return distinct.size > 1 ? "mixed" : [...distinct][0];
}
