// Coordinates are SVG percentages, as in the charts of Insights.

import type { ReactNode } from "react";
import { percent, ticksFor } from "#app/_components/format.ts";
import { bestPanels, type Choice, dollars, nameOfChoice } from "#server/report/evaluation.ts";
import type { EvaluationReport } from "#server/schema/evaluation-report.ts";

const SHARES = [0, 0.25, 0.5, 0.75, 1];

export function CostPlot({ report }: { report: EvaluationReport }): ReactNode {
  const isPlotted = ({ recall, costPerReview }: Choice): boolean =>
    recall !== null && costPerReview !== null;
  const candidates = report.candidates.filter(isPlotted);
  const panels = bestPanels(report).filter(isPlotted);
  const unplotted = report.candidates.filter((one) => !isPlotted(one)).map(({ name }) => name);

  const costs = [...candidates, ...panels].map(({ costPerReview }) => costPerReview ?? 0);
  const ticks = ticksFor(Math.max(...costs, 0) * 1.05, { smallest: 0.001 });
  const xOf = (cost: number | null): string => percent((cost ?? 0) / (ticks.at(-1) ?? 1));
  const yOf = (share: number | null = 0): string => percent(1 - (share ?? 0));

  return (
    <div className="card gap-4 p-4 md:flex">
      <div className="min-w-0 flex-1 pt-3 pr-6 pb-11 pl-11">
        <svg
          role="img"
          aria-label="The share of defects caught, against the cost of a review. The figures are in the tables below."
          className="h-56 w-full overflow-visible fill-muted text-xs"
        >
          {SHARES.map((share) => (
            <g key={share}>
              <line x2="100%" y1={yOf(share)} y2={yOf(share)} className="stroke-line" />
              <text x={-12} y={yOf(share)} dy={4} textAnchor="end">
                {100 * share}%
              </text>
            </g>
          ))}
          {ticks.map((tick) => (
            <text key={tick} x={xOf(tick)} y="100%" dy={24} textAnchor="middle">
              {dollars(tick)}
            </text>
          ))}
          <text x="50%" y="100%" dy={42} textAnchor="middle">
            Cost of a review
          </text>

          {panels.map((panel) => (
            <circle
              key={nameOfChoice(panel)}
              cx={xOf(panel.costPerReview)}
              cy={yOf(panel.recall)}
              r={4}
              className="fill-page stroke-2 stroke-muted"
            >
              <title>{nameOfChoice(panel)}</title>
            </circle>
          ))}
          {candidates.map(({ name, costPerReview, recall, recallInterval }, index) => (
            <svg key={name} x={xOf(costPerReview)} className="overflow-visible">
              <title>{name}</title>
              <line
                y1={yOf(recallInterval?.[0])}
                y2={yOf(recallInterval?.[1])}
                className="stroke-2 stroke-accent/40"
              />
              <circle cy={yOf(recall)} r={9} className="fill-accent" />
              <text y={yOf(recall)} dy={4} textAnchor="middle" className="fill-page font-semibold">
                {index + 1}
              </text>
            </svg>
          ))}
        </svg>
      </div>

      <ul aria-label="Legend" className="space-y-1.5 md:w-60">
        {candidates.map(({ name }, index) => (
          <li key={name} className="flex gap-2 break-all">
            <span className="size-4.5 shrink-0 rounded-full bg-accent text-center font-semibold text-page text-xs leading-4.5">
              {index + 1}
            </span>
            {name}
          </li>
        ))}
        {panels.length > 0 && (
          <li className="flex items-center gap-2">
            <span className="mx-1 size-2.5 shrink-0 rounded-full border-2 border-muted" />
            The best panels, worked out
          </li>
        )}
        <li className="text-muted">A line is a 95% interval.</li>
        {unplotted.length > 0 && (
          <li className="break-words text-muted">
            With no price or no result: {unplotted.join(", ")}.
          </li>
        )}
      </ul>
    </div>
  );
}
