import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

const LINES = readFileSync(join(import.meta.dirname, "../interface.txt"), "utf8").split("\n");

/** Holds one area of the public interface to its lines in `interface.txt`. */
export function expectInterface(area: string, names: string[]): void {
  const promised = LINES.filter((line) => line.startsWith(`${area}: `));
  const actual = [...new Set(names)].map((name) => `${area}: ${name}`);

  const missing = (from: string[], lines: string[]) => lines.filter((line) => !from.includes(line));
  expect(missing(actual, promised), "programs rely on these, so they must stay").toEqual([]);
  expect(missing(promised, actual), "add these to e2e/interface.txt").toEqual([]);
}
