// Adds up an evaluation's results. It is a pure function of what is stored.

import { isAllJudged, rankChoices } from "#server/report/evaluation.ts";
import type { Candidate, Evaluation } from "#server/schema/evaluation.ts";
import type {
  CandidateScore,
  Cell,
  EvaluationReport,
  Interval,
  Score,
} from "#server/schema/evaluation-report.ts";
import { derivePanels, type Row, toScore } from "./panels.ts";
import { isScored, resultFinder, scoreResult } from "./score.ts";
import { isAbove, meanInterval, ratio, sum } from "./statistics.ts";

const CAVEATS = [
  "A finding that matches no known defect may still be a real bug.",
  "A control may hold a bug that nobody has fixed, so flagging one is not always wrong.",
  "A model may have seen a public repository's fixes in its training.",
];

/** `budgetUsd` is the most that the recommended choice may cost for one review. */
export function buildReport(evaluation: Evaluation, budgetUsd?: number): EvaluationReport {
  const { id, repository, file, at, judge, cases } = evaluation;
  const find = resultFinder(evaluation);
  const rows = cases.map((one): Row => {
    const runs = evaluation.candidates.map((candidate) => {
      const result = find(one, candidate);
      return [candidate.name, { result, cell: scoreResult(one, result, judge) }] as const;
    });
    return { defects: one.defects.length, runs: new Map(runs) };
  });

  const candidates = evaluation.candidates.map((candidate) => scoreCandidate(candidate, rows));
  const isJudged = isAllJudged(candidates);
  const panels = isJudged ? derivePanels(evaluation.candidates, rows) : [];
  const runs = rows.flatMap((row) => [...row.runs.values()]);

  return {
    id,
    repository,
    file,
    at,
    matchedBy: judge === undefined ? "place" : "judge",
    judge: judge ?? null,
    judgeCost: sum(runs.map(({ result }) => result?.judged?.costUsd ?? 0)),
    overruled: runs.flatMap(({ cell }) => cell.matches).filter(({ by }) => by === "user").length,
    candidates,
    winner: findWinner(candidates),
    panels,
    budget: budgetUsd ?? null,
    recommended:
      (isJudged && rankChoices([...candidates, ...panels], budgetUsd).find(isUseful)) || null,
    caveats: CAVEATS,
    cases: cases.map((one, index) => ({
      ...one,
      cells: [...(rows[index]?.runs.values() ?? [])].map(({ cell }) => cell),
    })),
  };
}

function isUseful({ caught, controls, controlsPassed }: Score): boolean {
  return caught > 0 && (controls === 0 || controlsPassed > 0);
}

function scoreCandidate({ name, kind, models }: Candidate, rows: Row[]): CandidateScore {
  const runs = rows.flatMap(({ runs }) => runs.get(name) ?? []);
  const count = (outcome: Cell["outcome"]): number =>
    runs.filter(({ cell }) => cell.outcome === outcome).length;

  const matches = runs.flatMap(({ cell }) => cell.matches);
  const counted = toScore(
    { caught: matches.filter(({ findingId }) => findingId).length, defects: matches.length },
    { controlsPassed: count("passed"), controls: count("passed") + count("flagged") },
  );

  // Only reviews with findings wait for the judge, so a share of the others would be too low.
  const score =
    count("not_judged") > 0 ? { ...counted, recall: null, recallInterval: null } : counted;

  const scored = runs.flatMap(({ cell, result }) => (isScored(cell) && result) || []);
  const findings = scored.map((result) => result.findings.length);
  const durations = scored.map(({ durationMs }) => durationMs);

  const paid = runs.flatMap(({ result }) => result ?? []);
  const cost = paid.some(({ costUsd }) => costUsd === undefined)
    ? null
    : sum(paid.map(({ costUsd = 0 }) => costUsd));
  const costs = cost === null ? [] : scored.map(({ costUsd = 0 }) => costUsd);

  return {
    name,
    kind,
    models,
    ...score,
    reviews: scored.length,
    failed: count("failed"),
    notJudged: count("not_judged"),
    notRun: count("not_run"),
    findings: sum(findings),
    findingsPerReview: ratio(sum(findings), findings.length),
    findingsPerReviewInterval: meanInterval(findings),
    cost,
    costPerReview: ratio(sum(costs), costs.length),
    costPerReviewInterval: meanInterval(costs),
    msPerReview: ratio(sum(durations), durations.length),
    msPerReviewInterval: meanInterval(durations),
    costPerDefect: cost === null ? null : ratio(cost, score.caught),
    costPerDefectInterval: cost === null ? null : costPerDefectInterval(cost, score),
  };
}

/** Takes the cost as known, and the share that is caught as uncertain. */
function costPerDefectInterval(
  cost: number,
  { recallInterval, caught, defects }: Pick<Score, "recallInterval" | "caught" | "defects">,
): Interval | null {
  if (!recallInterval || caught === 0) return null;
  return [cost / (defects * recallInterval[1]), cost / (defects * recallInterval[0])];
}

/** It catches more than each of the others beyond their intervals, and is not so behind on controls. */
function findWinner(candidates: CandidateScore[]): string | null {
  const beats = (one: Score, other: Score): boolean =>
    isAbove(one.recallInterval, other.recallInterval) &&
    !isAbove(other.controlPassInterval, one.controlPassInterval);

  const winner = candidates.find((one) =>
    candidates.every((other) => other === one || beats(one, other)),
  );
  return candidates.length > 1 && winner ? winner.name : null;
}
