// Sees through a commit that only moved a line, reformatted it or changed another part of it. Git's
// own detection misses a line that was wrapped or joined, and any short line that is blamed alone.

import { type Edit, findCounterpart, isUnrelated } from "./edits.ts";
import { essenceOfAll, type Hunk, type Line, type Patch } from "./patches.ts";

/** A shorter run of code may stand in two places by chance. */
const SHORTEST_MOVE = 40;
const MOST_OCCURRENCES = 50;
const MOST_NEIGHBOURS = 30;

interface Match {
  lines: Line[];
  /** Of the run of whole lines around them that both sides have. */
  length: number;
}

/**
 * The lines of the parent from which this line came. None if the commit wrote it, or wrote the
 * part of it that `fix` changes.
 */
export function findEarlierLines(
  patch: Patch,
  at: Pick<Line, "path" | "number">,
  fix: Edit | undefined,
): Line[] {
  const isAt = ({ path, number }: Line): boolean => path === at.path && number === at.number;
  const own = patch.hunks.find(({ after }) => after.some(isAt));
  const line = own?.after.find(isAt);
  if (!own || !line) return [];

  const index = own.after.indexOf(line);
  const inPlace = bestMatch(own, own.after, index);
  if (inPlace) return inPlace.lines;

  const moves = patch.hunks.flatMap((hunk) => bestMatch(hunk, own.after, index) ?? []);
  const [longest] = moves.sort((a, b) => b.length - a.length);
  if (longest && longest.length >= SHORTEST_MOVE) return longest.lines;

  const undo = findCounterpart(line, own.before);
  return undo && fix && isUnrelated(undo, fix) ? [undo.line] : [];
}

function bestMatch({ before }: Hunk, after: Line[], index: number): Match | undefined {
  const wanted = after[index]?.essence;
  const text = essenceOfAll(before);
  if (!wanted || !text.includes(wanted)) return undefined;

  const starts = [0];
  for (const { essence } of before) starts.push((starts.at(-1) ?? 0) + essence.length);
  const breaks = new Set(starts);

  /** The furthest offset to which the neighbours match too, and at which both sides end a line. */
  function reach(from: number, step: 1 | -1): number | undefined {
    let furthest = breaks.has(from) ? from : undefined;

    for (let count = 1, offset = from; count <= MOST_NEIGHBOURS; count++) {
      const essence = after[index + step * count]?.essence;
      const next = offset + step * (essence?.length ?? 0);
      if (essence === undefined || next < 0 || !text.startsWith(essence, Math.min(offset, next))) {
        break;
      }

      offset = next;
      if (breaks.has(offset)) furthest = offset;
    }
    return furthest;
  }

  const matches = occurrences(wanted, text).flatMap((start) => {
    const end = start + wanted.length;
    const [first, last] = [reach(start, -1), reach(end, 1)];
    const lines = before.filter(
      ({ essence, isChanged }, at) =>
        isChanged && essence && (starts[at] ?? 0) < end && (starts[at + 1] ?? 0) > start,
    );

    const isWhole = first !== undefined && last !== undefined && lines.length > 0;
    return isWhole ? { lines, length: last - first } : [];
  });
  return matches.sort((a, b) => b.length - a.length)[0];
}

function occurrences(part: string, text: string): number[] {
  const found: number[] = [];
  let at = text.indexOf(part);

  while (at >= 0 && found.length < MOST_OCCURRENCES) {
    found.push(at);
    at = text.indexOf(part, at + 1);
  }
  return found;
}
