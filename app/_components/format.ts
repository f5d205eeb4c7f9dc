import { formatCost } from "#server/report/wording.ts";
import type { Insights, Rate } from "#server/schema/insights.ts";

type Unit = Insights["unit"];

const DATE_PARTS: Record<Unit, Intl.DateTimeFormatOptions> = {
  day: { month: "short", day: "numeric" },
  week: { month: "short", day: "numeric" },
  month: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};

const counts = new Intl.NumberFormat("en");

export function formatCount(count: number): string {
  return counts.format(count);
}

/** Shows 0% and 100% only when they are exact. */
export function formatRate({ count, of }: Rate): string {
  const percent = Math.round((100 * count) / of);
  if (percent === 0 && count > 0) return "<1%";

  return percent === 100 && count < of ? ">99%" : `${percent}%`;
}

/** Short enough for an axis. */
export function formatTick(date: string, unit: Unit): string {
  return formatDate(date, DATE_PARTS[unit]);
}

export function formatPeriod(date: string, unit: Unit): string {
  const text = formatDate(date, { ...DATE_PARTS[unit], year: "numeric" });
  return unit === "week" ? `Week of ${text}` : text;
}

function formatDate(date: string, parts: Intl.DateTimeFormatOptions): string {
  return new Date(date).toLocaleDateString("en", { ...parts, timeZone: "UTC" });
}

export interface Scale {
  /** The smallest step that means anything: 1 for a count. */
  smallest: number;
}

/** Round values from 0 up to one that is at least `highest`, in four steps or fewer. */
export function ticksFor(highest: number, { smallest }: Scale): number[] {
  const rough = Math.max(highest / 4, smallest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const factor = [1, 2, 5].find((candidate) => candidate * power >= rough) ?? 10;
  const step = factor * power;

  const steps = Math.max(1, Math.ceil(highest / step));
  return Array.from({ length: steps + 1 }, (_, index) => index * step);
}

const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

/** Two decimals, or more for amounts under $0.10. */
export function formatDollars(amount: number | undefined): string {
  return amount !== undefined && amount >= 0.1 ? dollars.format(amount) : formatCost(amount);
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A share of a chart's width or height, as an SVG length. */
export function percent(share: number): string {
  return `${(100 * share).toFixed(3)}%`;
}
