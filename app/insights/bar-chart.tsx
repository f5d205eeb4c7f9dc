// Coordinates are SVG percentages: the chart fits any width, and needs no inline style (see the
// CSP).

import { type PointerEvent, type ReactNode, useState } from "react";
import {
  formatPeriod,
  formatTick,
  percent,
  type Scale,
  ticksFor,
} from "#app/_components/format.ts";
import type { Insights, Period, Tally } from "#server/schema/insights.ts";

interface Series {
  name: string;
  /** The class that colours its bars. */
  fill: string;
  valueIn(tally: Tally): number;
}

export interface Metric extends Scale {
  title: string;
  /** Stacked from the bottom up. */
  series: Series[];
  format(value: number): string;
}

const MAX_DATES = 4;
/** Limits the width of a bar when there are few periods. */
const MIN_SLOTS = 12;

interface Props {
  metric: Metric;
  insights: Insights;
}

export function BarChart({ metric, insights: { periods, unit } }: Props): ReactNode {
  const [hovered, setHovered] = useState<number>();
  const ticks = ticksFor(Math.max(...periods.map((period) => sumIn(period, metric))), metric);
  const top = ticks.at(-1) ?? 1;
  const slot = 1 / periods.length;
  const barWidth = 0.72 / Math.max(periods.length, MIN_SLOTS);
  const dateEvery = Math.ceil(periods.length / MAX_DATES);
  const period = hovered === undefined ? undefined : periods[hovered];

  function hover({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    setHovered(Math.floor((clientX - left) / width / slot));
  }

  return (
    <div className="relative pt-2 pb-6 pl-14">
      <svg
        role="img"
        aria-label={`${metric.title} by ${unit}. The figures are in the table below.`}
        onPointerMove={hover}
        onPointerLeave={() => setHovered(undefined)}
        className="h-36 w-full overflow-visible fill-muted text-xs xl:h-44"
      >
        {ticks.map((tick) => {
          const y = percent(1 - tick / top);
          return (
            <g key={tick}>
              <line x2="100%" y1={y} y2={y} shapeRendering="crispEdges" className="stroke-line" />
              <text x={-8} y={y} dy={4} textAnchor="end">
                {metric.format(tick).replace(/\.0+(?!\d)/, "")}
              </text>
            </g>
          );
        })}

        {periods.map((each, index) => (
          <svg
            key={each.date}
            aria-hidden
            x={percent((index + 0.5) * slot - barWidth / 2)}
            width={percent(barWidth)}
            className={period && period !== each ? "opacity-50" : ""}
          >
            <Stack period={each} series={metric.series} top={top} />
          </svg>
        ))}

        {periods.map(
          ({ date }, index) =>
            index % dateEvery === Math.floor((dateEvery - 1) / 2) && (
              <text
                key={date}
                x={percent((index + 0.5) * slot)}
                y="100%"
                dy={18}
                textAnchor="middle"
              >
                {formatTick(date, unit)}
              </text>
            ),
        )}
      </svg>

      {period && (
        <Tooltip
          title={formatPeriod(period.date, unit)}
          period={period}
          metric={metric}
          side={(hovered ?? 0) < periods.length / 2 ? "right-0" : "left-16"}
        />
      )}
    </div>
  );
}

interface StackProps {
  period: Period;
  series: Series[];
  top: number;
}

function Stack({ period, series, top }: StackProps): ReactNode {
  let reached = 0;

  return series.map(({ name, fill, valueIn }) => {
    const share = valueIn(period) / top;
    reached += share;

    return (
      share > 0 && (
        <rect
          key={name}
          y={percent(1 - reached)}
          width="100%"
          height={percent(share)}
          className={fill}
        />
      )
    );
  });
}

interface TooltipProps {
  title: string;
  period: Period;
  metric: Metric;
  side: string;
}

function Tooltip({ title, period, metric, side }: TooltipProps): ReactNode {
  return (
    <div
      role="tooltip"
      className={`card pointer-events-none absolute top-0 min-w-36 bg-page px-3 py-2 text-xs shadow-md ${side}`}
    >
      <p className="font-medium">{title}</p>
      {metric.series.toReversed().map(({ name, fill, valueIn }) => (
        <p key={name} className="flex items-center gap-1.5">
          <Swatch fill={fill} />
          <span className="mr-auto pr-3 text-muted">{name}</span>
          {metric.format(valueIn(period))}
        </p>
      ))}
    </div>
  );
}

export function Swatch({ fill }: { fill: string }): ReactNode {
  return (
    <svg aria-hidden className="size-2.5 shrink-0">
      <rect width="100%" height="100%" rx={2} className={fill} />
    </svg>
  );
}

export function sumIn(tally: Tally, { series }: Metric): number {
  return series.reduce((sum, { valueIn }) => sum + valueIn(tally), 0);
}
