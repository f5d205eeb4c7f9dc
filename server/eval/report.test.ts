import { expect, test } from "vitest";
import type { Case, CaseResult, Evaluation } from "#server/schema/evaluation.ts";
import { evaluationReportSchema } from "#server/schema/evaluation-report.ts";
import type { Finding } from "#server/schema/finding.ts";
import { buildReport } from "./report.ts";
import { changeOf, scoreResult } from "./score.ts";
import { meanInterval, shareInterval } from "./statistics.ts";

const DEFECT = { description: "Wrong sign", path: "a.js", startLine: 10, endLine: 11 };

function findingAt(startLine: number, fields: Partial<Finding> = {}): Finding {
  const words = { summary: "The sign is wrong", evidence: "It adds the discount.", details: "" };
  const rank = { severity: "high", priority: 1, confidence: 1, actionable: true } as const;
  return { id: "F1", ...words, ...rank, path: "a.js", location: { startLine }, ...fields };
}

function resultOf(one: Case, candidate: string, fields: Partial<CaseResult>): CaseResult {
  const status = fields.findings?.length ? "has_findings" : "clean";
  return {
    change: changeOf(one),
    candidate,
    at: 0,
    status,
    reason: "",
    durationMs: 1000,
    costUsd: 1,
    findings: [],
    ...fields,
  };
}

/** Cases 0 to 39 have a defect, and 40 to 79 are controls. Each model says what it does on case n. */
function evaluate(models: Record<string, (n: number) => Partial<CaseResult>>): Evaluation {
  const cases = Array.from({ length: 80 }, (_, n) => ({
    id: `${n}`,
    head: `${n}`,
    defects: n < 40 ? [DEFECT] : [],
  }));

  return {
    id: "0123abcd",
    repository: "shop",
    file: "cases.jsonl",
    at: 0,
    cases,
    candidates: Object.keys(models).map((name) => ({
      name,
      key: name,
      kind: "model",
      models: [name],
    })),
    results: Object.entries(models).flatMap(([name, does]) =>
      cases.map((one, n) => resultOf(one, name, does(n))),
    ),
  };
}

const reportsOn =
  (from: number, to: number, costUsd = 1) =>
  (n: number) => ({
    costUsd,
    findings: n >= from && n < to ? [findingAt(10)] : [],
  });

test("intervals agree with published values", () => {
  // Newcombe (1998), "Two-sided confidence intervals for the single proportion", table II.
  expect(shareInterval(81, 263)?.map((end) => end.toFixed(4))).toEqual(["0.2553", "0.3662"]);
  expect(shareInterval(0, 20)?.map((end) => end.toFixed(4))).toEqual(["0.0000", "0.1611"]);
  expect(meanInterval([4, 5, 6])?.map((end) => end.toFixed(2))).toEqual(["2.52", "7.48"]);
  expect([shareInterval(0, 0), meanInterval([1])]).toEqual([null, null]);
});

test("counts what a model of known hit rates caught, passed and cost", () => {
  const report = buildReport(evaluate({ a: reportsOn(10, 44) }));

  expect(evaluationReportSchema.parse(report).candidates).toMatchObject([
    {
      name: "a",
      recall: 0.75,
      caught: 30,
      defects: 40,
      controlsPassed: 36,
      controls: 40,
      findings: 34,
      cost: 80,
      costPerReview: 1,
      costPerDefect: 80 / 30,
      msPerReview: 1000,
    },
  ]);
  expect(report.winner).toBeNull();
});

test("a blocked review is failed, and neither a miss, a catch nor a pass, alone or in a panel", () => {
  const flaky = (n: number) => ({
    ...reportsOn(0, 40)(n),
    ...(n % 4 === 0 && { status: "blocked" as const }),
  });
  const { candidates, panels } = buildReport(evaluate({ flaky, steady: reportsOn(0, 40) }));

  const counts = { caught: 30, defects: 30, controlsPassed: 30, controls: 30 };
  expect(candidates[0]).toMatchObject({ ...counts, failed: 20, reviews: 60 });
  expect(panels[0]).toMatchObject(counts);
});

test("a review that needs a human passes no control", () => {
  const { candidates, panels } = buildReport(
    evaluate({ a: () => ({ status: "needs_human" }), b: reportsOn(0, 40) }),
  );

  expect([candidates[0]?.controlsPassed, ...panels.map((one) => one.controlsPassed)]).toEqual([
    0, 0, 0, 0, 0,
  ]);
});

test.for<[string, number, number, string | null]>([
  ["the intervals overlap", 0, 26, null],
  ["they do not", 0, 38, "b"],
  ["the one that catches more flags every control", 0, 80, null],
])("the winner where %s", ([, from, to, winner]) => {
  expect(buildReport(evaluate({ a: reportsOn(0, 20), b: reportsOn(from, to) })).winner).toBe(
    winner,
  );
});

test("works out each panel under each rule, and recommends the best for a budget", () => {
  const evaluation = evaluate({
    a: reportsOn(0, 24, 1),
    b: reportsOn(12, 44, 2),
    c: reportsOn(20, 42, 4),
  });
  const { panels } = buildReport(evaluation);
  const ofAll = panels.filter(({ members }) => members.length === 3);

  expect(panels).toHaveLength(16);
  expect(ofAll.map((it) => [it.consensus, it.caught, it.controlsPassed, it.costPerReview])).toEqual(
    [
      ["any", 40, 36, 7],
      ["quorum", 28, 38, 7],
      ["majority", 28, 38, 7],
      ["unanimous", 4, 40, 7],
    ],
  );

  const best = (budget?: number) => buildReport(evaluation, budget).recommended;
  expect(best()).toMatchObject({ name: "a + c", consensus: "any" });
  expect(best(3)).toMatchObject({ name: "a + b", consensus: "any" });
  expect(best(1.5)).toMatchObject({ name: "a" });
  expect(best(0.5)).toBeNull();
});

test("unlike findings on a control do not add up to a quorum", () => {
  const other = findingAt(300, {
    path: "z.js",
    summary: "Close the socket",
    evidence: "A descriptor leaks.",
  });
  const { panels } = buildReport(
    evaluate({ a: reportsOn(40, 80), b: () => ({ findings: [other] }) }),
  );

  expect(panels.map(({ controlsPassed }) => controlsPassed)).toEqual([0, 40, 40, 40]);
});

test.for<[string, Finding, string]>([
  ["three lines away", findingAt(14), "caught"],
  ["four lines away", findingAt(15), "missed"],
  ["in another file", findingAt(10, { path: "b.js" }), "missed"],
  [
    "that cites the whole file",
    findingAt(1, { location: { startLine: 1, endLine: 400 } }),
    "missed",
  ],
  [
    "with the place among its others",
    findingAt(90, { alsoAt: [{ path: "a.js", location: { startLine: 9 } }] }),
    "caught",
  ],
])("by place, a finding %s", ([, finding, outcome]) => {
  const one = { id: "1", head: "1", defects: [DEFECT] };

  expect(scoreResult(one, resultOf(one, "a", { findings: [finding] }), undefined).outcome).toBe(
    outcome,
  );
});
