// What one result means for one case.

import { hash } from "node:crypto";
import { placesOf } from "#server/pipeline/match/places.ts";
import type {
  Candidate,
  Case,
  CaseResult,
  Defect,
  DefectPlace,
  Evaluation,
} from "#server/schema/evaluation.ts";
import type { Cell } from "#server/schema/evaluation-report.ts";
import type { Finding, Place } from "#server/schema/finding.ts";

/** Without a judge, a finding this many lines from a defect is at its place. */
const NEAR_LINES = 3;
/** A finding that cites more lines would be near everything. */
const WIDEST_FINDING = 60;

export type ResultFinder = (one: Case, candidate: Candidate) => CaseResult | undefined;

export function changeOf({ base = "", head }: Case): string {
  return `${base}..${head}`;
}

export function placesOfDefect({
  path,
  startLine,
  endLine,
  code,
  alsoAt = [],
}: Defect): DefectPlace[] {
  return [...(path ? [{ path, startLine, endLine, code }] : []), ...alsoAt];
}

export function keyOfDefect(defect: Defect): string {
  const places = placesOfDefect(defect).map(({ path, startLine, endLine }) => [
    path,
    startLine,
    endLine,
  ]);
  return hash("sha256", JSON.stringify([defect.description, places])).slice(0, 16);
}

export function resultFinder({ results }: Pick<Evaluation, "results">): ResultFinder {
  const byKey = new Map(results.map((result) => [`${result.change} ${result.candidate}`, result]));
  return (one, candidate) => byKey.get(`${changeOf(one)} ${candidate.key}`);
}

/** Whether this judge has yet to see the result's findings beside one of the case's defects. */
export function awaitsJudge(
  { defects }: Case,
  result: CaseResult,
  judge: string | undefined,
): boolean {
  const { status, findings, judged, overruled } = result;
  if (judge === undefined || status === "blocked" || findings.length === 0) return false;

  const matches = { ...(judged?.model === judge && judged.matches), ...overruled };
  return defects.some((defect) => !matches[keyOfDefect(defect)]);
}

/** A review that failed, or that the judge has not seen, is neither a miss nor a pass. */
export function scoreResult(
  one: Case,
  result: CaseResult | undefined,
  judge: string | undefined,
): Cell {
  if (!result) return { outcome: "not_run", findings: [], matches: [] };

  const { reviewId, status, reason, judged, overruled } = result;
  const findings = result.findings.map(({ id, summary }) => ({ id, summary }));
  const cell = { reviewId, reason, findings, matches: [] };

  if (status === "blocked") return { ...cell, outcome: "failed" };
  if (awaitsJudge(one, result, judge)) return { ...cell, outcome: "not_judged" };
  if (one.defects.length === 0)
    return { ...cell, outcome: status === "clean" ? "passed" : "flagged" };

  const matches = one.defects.map((defect): Cell["matches"][number] => {
    const key = keyOfDefect(defect);
    if (overruled?.[key]) return { ...overruled[key], by: "user" };
    if (judge !== undefined) return { findingId: null, ...judged?.matches[key], by: "judge" };

    return { findingId: result.findings.find((it) => isAt(it, defect))?.id ?? null, by: "place" };
  });

  const caught = matches.filter(({ findingId }) => findingId).length;
  const some = caught === matches.length ? "caught" : "partly_caught";
  return { ...cell, matches, outcome: caught > 0 ? some : "missed" };
}

export function isScored({ outcome }: Cell): boolean {
  return !["not_run", "failed", "not_judged"].includes(outcome);
}

function isAt(finding: Finding, defect: Defect): boolean {
  return placesOf(finding).some((cited) =>
    placesOfDefect(defect).some((place) => isNear(cited, place)),
  );
}

function isNear({ path, location, unlocated }: Place, place: DefectPlace): boolean {
  if (path !== place.path) return false;
  if (place.startLine === undefined) return true;
  if (!location || unlocated) return false;

  const { startLine, endLine = startLine } = location;
  const last = place.endLine ?? place.startLine;
  return (
    endLine - startLine < WIDEST_FINDING + last - place.startLine &&
    startLine <= last + NEAR_LINES &&
    endLine >= place.startLine - NEAR_LINES
  );
}
