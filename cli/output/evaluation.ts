import {
  bestPanels,
  CANDIDATE_COLUMNS,
  type Column,
  describeGaps,
  describeMethod,
  describeRecommendation,
  describeWinner,
  OUTCOME_WORDS,
  PANEL_COLUMNS,
  PANEL_NOTE,
  saveCommand,
} from "#server/report/evaluation.ts";
import { clip, shortId } from "#server/report/wording.ts";
import type { Cell, EvaluationReport, Score } from "#server/schema/evaluation-report.ts";
import { paintFor } from "./paint.ts";
import { plainLine } from "./plain-text.ts";
import { alignColumns } from "./table.ts";
import { wrap } from "./terminal-finding.ts";

/** `isPartial`: earlier runs had other candidates, which `eval save` would weigh too. */
export function renderEvaluation(
  report: EvaluationReport,
  { withCases = false, isPartial = false } = {},
): string {
  const paint = paintFor(process.stdout);
  const prose = (...lines: (string | undefined)[]): string =>
    lines.flatMap((line) => (line ? wrap(plainLine(line)) : [])).join("\n");
  const panels = bestPanels(report);

  const next = isPartial
    ? `${paint("dim", "compare with earlier candidates:")} pi-review eval report ${shortId(report.id)}`
    : `${paint("dim", "save it:")} ${saveCommand(report)}`;
  const sections = [
    `${paint("bold", plainLine(`${report.repository}, ${report.file}`))}\n${prose(describeMethod(report))}`,
    withCases && renderCases(report),
    renderTable("Candidate", report.candidates, CANDIDATE_COLUMNS),
    prose(...describeGaps(report), describeWinner(report)),
    panels.length > 0 && `${renderTable("Panel", panels, PANEL_COLUMNS)}\n${prose(PANEL_NOTE)}`,
    prose(describeRecommendation(report)) + (report.recommended ? `\n${next}` : ""),
    paint("dim", prose(...report.caveats)),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

function renderTable<Of extends Score>(
  heading: string,
  scores: Of[],
  columns: Column<Of>[],
): string {
  const paint = paintFor(process.stdout);
  const rows = scores.flatMap((score) => {
    const cells = columns.map((column) => column.of(score));
    return [
      [plainLine(score.name), ...cells.map(([figure]) => figure)],
      ["", ...cells.map(([, aside]) => paint("dim", aside))],
    ];
  });

  const names = [heading, ...columns.map(({ name }) => name)];
  return alignColumns([names.map((name) => paint("dim", name.toUpperCase())), ...rows]).join("\n");
}

function renderCases({ cases, candidates }: EvaluationReport): string {
  const paint = paintFor(process.stdout);
  const heading = ["CASE", ...candidates.map(({ name }) => plainLine(name)), "TITLE"];
  const rows = cases.map(({ id, title = "", cells }) => [
    plainLine(id),
    ...cells.map(describeCell),
    plainLine(clip(title, 50)),
  ]);

  return alignColumns([heading.map((name) => paint("dim", name)), ...rows]).join("\n");
}

function describeCell({ outcome, reviewId, matches }: Cell): string {
  const findings = matches.flatMap(({ findingId }) => findingId ?? []).join(",");
  return plainLine(
    [reviewId && shortId(reviewId), OUTCOME_WORDS[outcome], findings].filter(Boolean).join(" "),
  );
}
