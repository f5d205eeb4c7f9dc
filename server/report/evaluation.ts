// An evaluation's report in words, for the terminal and the dashboard alike.

import type {
  CandidateScore,
  Cell,
  EvaluationReport,
  Interval,
  PanelScore,
  Score,
} from "#server/schema/evaluation-report.ts";
import { countOf, formatDuration, shortId } from "./wording.ts";

export type Choice = CandidateScore | PanelScore;

/** A figure, and under it its counts and interval. */
export interface Column<Of> {
  name: string;
  of(score: Of): [figure: string, aside: string];
}

const PANELS_SHOWN = 8;

export const OUTCOME_WORDS: Record<Cell["outcome"], string> = {
  caught: "caught",
  partly_caught: "partly caught",
  missed: "missed",
  passed: "passed",
  flagged: "flagged",
  failed: "failed",
  not_judged: "not judged",
  not_run: "not run",
};

export const PANEL_NOTE =
  "Worked out from the single reviews, as a plain vote. A real panel also gives each reviewer a " +
  "role and verifies a lone P0 or P1, which can catch more and costs more.";

const SHARES: Column<Score>[] = [
  { name: "Defects caught", of: (it) => share(it.caught, it.defects, it.recallInterval) },
  {
    name: "Controls passed",
    of: (it) => share(it.controlsPassed, it.controls, it.controlPassInterval),
  },
];

export const CANDIDATE_COLUMNS: Column<CandidateScore>[] = [
  ...SHARES,
  {
    name: "Findings/review",
    of: (it) => estimate(it.findingsPerReview, it.findingsPerReviewInterval, (n) => n.toFixed(1)),
  },
  {
    name: "Time/review",
    of: (it) => estimate(it.msPerReview, it.msPerReviewInterval, formatDuration),
  },
  {
    name: "Cost/review",
    of: (it) => estimate(it.costPerReview, it.costPerReviewInterval, dollars),
  },
  {
    name: "Cost/defect",
    of: (it) => estimate(it.costPerDefect, it.costPerDefectInterval, dollars),
  },
  {
    name: "Cost",
    of: ({ cost, reviews }) => [
      cost === null ? "no price" : dollars(cost),
      countOf(reviews, "review"),
    ],
  },
];

export const PANEL_COLUMNS: Column<PanelScore>[] = [
  {
    name: "Rule",
    of: ({ consensus, votes, members }) => [consensus, `${votes} of ${members.length}`],
  },
  ...SHARES,
  { name: "Cost/review", of: (it) => estimate(it.costPerReview, null, dollars) },
];

/** Two significant digits under a dollar. */
export function dollars(amount: number): string {
  return `$${amount >= 0.1 ? amount.toFixed(2) : Number(amount.toPrecision(2)).toLocaleString("en", { maximumFractionDigits: 8 })}`;
}

export function isAllJudged(candidates: CandidateScore[]): boolean {
  return candidates.every(({ notJudged }) => notJudged === 0);
}

export function nameOfChoice(choice: Choice): string {
  return "members" in choice ? `${choice.name} (${choice.consensus})` : choice.name;
}

/**
 * The best first, by the sum of the lower ends of both intervals. So flagging everything does not
 * win, and neither do a few lucky reviews. The cheaper of two equals comes first.
 */
export function rankChoices<One extends Score>(
  choices: One[],
  budgetUsd: number | null = null,
): One[] {
  const merit = ({ recallInterval, controlPassInterval }: Score): number =>
    (recallInterval?.[0] ?? 0) + (controlPassInterval?.[0] ?? 0);
  const cost = ({ costPerReview }: Score): number => costPerReview ?? Number.MAX_VALUE;

  return choices
    .filter((choice) => cost(choice) <= (budgetUsd ?? Infinity))
    .sort((a, b) => merit(b) - merit(a) || cost(a) - cost(b));
}

/** The best panels within the budget. Of the rules that need the same votes, only the first. */
export function bestPanels({ panels, budget }: EvaluationReport): PanelScore[] {
  const alike = Map.groupBy(panels, ({ name, votes }) => `${votes} ${name}`);
  const distinct = [...alike.values()].flatMap(([first]) => first ?? []);
  return rankChoices(distinct, budget).slice(0, PANELS_SHOWN);
}

export function describeMethod({ cases, judge, judgeCost, overruled }: EvaluationReport): string {
  const defects = cases.flatMap((one) => one.defects).length;
  const controls = cases.filter((one) => one.defects.length === 0).length;

  return [
    `${countOf(defects, "known defect")} in ${countOf(cases.length - controls, "change")}, and ${countOf(controls, "control")}.`,
    judge
      ? `Findings were matched to defects by the judge ${judge}${judgeCost > 0 ? `, for ${dollars(judgeCost)}` : ""}.`
      : "Findings were matched to defects by place alone, with no judge.",
    overruled > 0 && `You overruled ${countOf(overruled, "match", "matches")}.`,
    "Ranges are 95% intervals.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** One sentence for each candidate that has reviews which are not scored. */
export function describeGaps({ candidates }: EvaluationReport): string[] {
  return candidates.flatMap(({ name, failed, notJudged, notRun }) => {
    const gaps = Object.entries({ failed, "not judged": notJudged, "not run": notRun })
      .filter(([, count]) => count > 0)
      .map(([word, count]) => `${count} ${word}`);
    return gaps.length > 0
      ? `${name}: ${gaps.join(", ")}. These count as neither misses nor passes.`
      : [];
  });
}

export function describeWinner({ candidates, winner }: EvaluationReport): string | undefined {
  if (winner)
    return `${winner} caught more defects than every other candidate, beyond their intervals.`;
  if (candidates.length < 2 || !isAllJudged(candidates)) return undefined;

  return "No winner: the intervals overlap, or the one that caught most passed fewer controls.";
}

export function describeRecommendation({
  recommended,
  budget,
  candidates,
}: EvaluationReport): string {
  if (!isAllJudged(candidates)) {
    return "Nothing to recommend until every review has been judged.";
  }

  const within = budget === null ? "" : ` within ${dollars(budget)} a review`;
  if (!recommended)
    return `Nothing to recommend: no choice${within} both caught a defect and passed a control.`;

  const { caught, defects, controlsPassed, controls, costPerReview } = recommended;
  const cost = costPerReview === null ? "" : `, for ${dollars(costPerReview)} a review`;
  return (
    `Recommended${within}: ${nameOfChoice(recommended)}, with ${caught} of ${countOf(defects, "defect")} ` +
    `caught and ${controlsPassed} of ${countOf(controls, "control")} passed${cost}. ` +
    "A small lead among many choices may be chance."
  );
}

export function saveCommand({ id, budget }: EvaluationReport): string {
  return `pi-review eval save ${shortId(id)}${budget === null ? "" : ` --budget ${budget}`}`;
}

function share(count: number, of: number, interval: Interval | null): [string, string] {
  if (!interval) return ["-", ""];

  const [low, high] = interval.map((end) => Math.round(100 * end));
  return [`${count}/${of} (${Math.round((100 * count) / of)}%)`, `${low}-${high}%`];
}

function estimate(
  value: number | null,
  interval: Interval | null,
  format: (value: number) => string,
): [string, string] {
  return [value === null ? "-" : format(value), interval?.map(format).join("-") ?? ""];
}
