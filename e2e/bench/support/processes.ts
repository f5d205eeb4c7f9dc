// What a tree of processes uses, from Linux's /proc.

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const SAMPLE_INTERVAL_MS = 10;
const TICKS_PER_SECOND = 100;

export function megabytesOf(pid: number): number {
  return (Number(/VmRSS:\s*(\d+)/.exec(read(`/proc/${pid}/status`))?.[1] ?? 0) * 1024) / 1e6;
}

export function processorSecondsOf(pid: number): number {
  const fields = read(`/proc/${pid}/stat`)
    .replace(/^.*\) /, "")
    .split(" ");
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/** The most resident memory that these processes and their descendants hold at one moment. */
export async function peakMegabytes(pids: number[], ended: Promise<unknown>): Promise<number> {
  let peak = 0;
  const over = ended.then(() => true);

  do {
    const sizes = pids.flatMap(withDescendants).map(megabytesOf);
    peak = Math.max(
      peak,
      sizes.reduce((sum, size) => sum + size, 0),
    );
  } while (!(await Promise.race([over, sleep(SAMPLE_INTERVAL_MS, false)])));

  return peak;
}

/** A child that has not yet replaced its image shares its parent's pages, and is left out. */
function withDescendants(pid: number): number[] {
  const name = read(`/proc/${pid}/cmdline`);
  const children = threadsOf(pid)
    .flatMap((thread) => read(`/proc/${pid}/task/${thread}/children`).match(/\d+/g) ?? [])
    .filter((child) => read(`/proc/${child}/cmdline`) !== name);

  return [pid, ...children.map(Number).flatMap(withDescendants)];
}

function threadsOf(pid: number): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`);
  } catch {
    return [];
  }
}

/** Empty once the process has gone. */
function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
