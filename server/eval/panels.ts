// Works out from single reviews what panels of those models would have done, with no new review.

import { groupFindings } from "#server/pipeline/match/grouping.ts";
import { DEFAULT_QUORUM, THRESHOLDS } from "#server/request/panel-plan.ts";
import { type Candidate, type CaseResult, MAX_CANDIDATES } from "#server/schema/evaluation.ts";
import type { Cell, PanelScore, Score } from "#server/schema/evaluation-report.ts";
import { CONSENSUS_POLICIES } from "#server/schema/vocabulary.ts";
import { isScored } from "./score.ts";
import { ratio, shareInterval, sum } from "./statistics.ts";

/** One case, with each candidate's result and cell by its name. */
export interface Row {
  defects: number;
  runs: Map<string, { result: CaseResult | undefined; cell: Cell }>;
}

/** What a vote needs to know of one case. */
interface Ballot {
  /** The models whose reviews count. */
  scored: Set<string>;
  /** For each known defect, the models that caught it. */
  finders: string[][];
  /** For each finding on a control, the models that reported it. */
  alarms: string[][];
  /** A panel with one of these is never clean. */
  undecided: Set<string>;
}

/** Every panel of two or more of the models, under every rule. It is the plain vote, unverified. */
export function derivePanels(candidates: Candidate[], rows: Row[]): PanelScore[] {
  const models = candidates.filter(({ kind }) => kind === "model").slice(-MAX_CANDIDATES);
  const names = models.map(({ name }) => name);
  const ballots = rows.map((row) => ballotOf(row, names));

  return subsetsOf(names).flatMap((members) => {
    const counts = (_: unknown, index: number): boolean =>
      members.every((name) => ballots[index]?.scored.has(name));
    const [counted, countedRows] = [ballots.filter(counts), rows.filter(counts)];
    if (members.length < 2 || counted.length === 0) return [];

    const costs = countedRows.flatMap(({ runs }) =>
      members.map((name) => runs.get(name)?.result?.costUsd),
    );
    const costPerReview = costs.includes(undefined)
      ? null
      : sum(costs.map(Number)) / counted.length;

    return CONSENSUS_POLICIES.map((consensus) => {
      const votes = THRESHOLDS[consensus](members.length, DEFAULT_QUORUM);
      const hasVotes = (voters: string[]): boolean =>
        members.filter((name) => voters.includes(name)).length >= votes;

      const defects = counted.flatMap(({ finders }) => finders);
      const controls = counted.filter(({ finders }) => finders.length === 0);
      const passed = controls.filter(
        ({ alarms, undecided }) =>
          !alarms.some(hasVotes) && !members.some((name) => undecided.has(name)),
      );

      const score = toScore(
        { caught: defects.filter(hasVotes).length, defects: defects.length },
        { controlsPassed: passed.length, controls: controls.length },
      );
      return { name: members.join(" + "), members, consensus, votes, ...score, costPerReview };
    });
  });
}

export function toScore(
  { caught, defects }: Pick<Score, "caught" | "defects">,
  { controlsPassed, controls }: Pick<Score, "controlsPassed" | "controls">,
): Omit<Score, "name" | "costPerReview"> {
  return {
    recall: ratio(caught, defects),
    recallInterval: shareInterval(caught, defects),
    caught,
    defects,
    controlPassRate: ratio(controlsPassed, controls),
    controlPassInterval: shareInterval(controlsPassed, controls),
    controlsPassed,
    controls,
  };
}

function ballotOf({ defects, runs }: Row, names: string[]): Ballot {
  const scored = [...runs].filter(([name, { cell }]) => names.includes(name) && isScored(cell));
  const namesWhere = (test: (run: (typeof scored)[number][1]) => unknown): string[] =>
    scored.flatMap(([name, run]) => (test(run) ? name : []));

  const sources = scored.flatMap(([name, { result }]) =>
    (result?.findings ?? []).map((finding) => ({
      id: `${name}#${finding.id}`,
      reviewerId: name,
      finding,
    })),
  );

  return {
    scored: new Set(namesWhere(() => true)),
    finders: Array.from({ length: defects }, (_, at) =>
      namesWhere(({ cell }) => cell.matches[at]?.findingId),
    ),
    alarms:
      defects > 0 ? [] : groupFindings(sources).map((group) => group.map((one) => one.reviewerId)),
    undecided: new Set(namesWhere(({ result }) => result?.status === "needs_human")),
  };
}

function subsetsOf(names: string[]): string[][] {
  const sets: string[][] = [[]];
  for (const name of names) sets.push(...sets.map((set) => [...set, name]));

  return sets.sort((a, b) => a.length - b.length);
}
