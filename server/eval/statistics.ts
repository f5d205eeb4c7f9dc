// Estimates with their 95% intervals. Each is null where there is nothing to estimate it from.

import type { Interval } from "#server/schema/evaluation-report.ts";

const Z = 1.959964;
/** Student's t for 1 to 10 degrees of freedom. Above that, `tOf` is within 1%. */
const T = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

/** Wilson's score interval, which stays honest for few cases and near 0 or 1. */
export function shareInterval(count: number, of: number): Interval | null {
  if (of === 0) return null;

  const centre = count + Z ** 2 / 2;
  const spread = Z * Math.sqrt((count * (of - count)) / of + Z ** 2 / 4);
  const scale = of + Z ** 2;
  return [
    count === 0 ? 0 : (centre - spread) / scale,
    count === of ? 1 : (centre + spread) / scale,
  ];
}

/** For values that cannot be negative. */
export function meanInterval(values: number[]): Interval | null {
  const { length } = values;
  if (length < 2) return null;

  const mean = sum(values) / length;
  const variance = sum(values.map((value) => (value - mean) ** 2)) / (length - 1);
  const spread = tOf(length - 1) * Math.sqrt(variance / length);
  return [Math.max(0, mean - spread), mean + spread];
}

/** Whether all of one interval lies above the other. */
export function isAbove(one: Interval | null, other: Interval | null): boolean {
  return one !== null && other !== null && one[0] > other[1];
}

function tOf(degrees: number): number {
  return T[degrees - 1] ?? Z + 2.55 / degrees;
}
