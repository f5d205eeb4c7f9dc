// A forge takes a comment only on lines that its own diff shows, all in one hunk.

import type { Finding } from "#server/schema/finding.ts";
import type { ChangedFile, Lines, Placement } from "./forge.ts";

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** The part of a finding's lines that can hold a comment, if any can. */
export function placeComment(
  { path, location, unlocated }: Pick<Finding, "path" | "location" | "unlocated">,
  files: ChangedFile[],
): Placement | undefined {
  if (!path || !location || unlocated) return undefined;

  const side = location.side === "base" ? "old" : "new";
  const renamed = side === "old" && files.find((file) => file.previousPath === path);
  const file = renamed || files.find((one) => one.path === path);

  for (const hunk of file?.patch?.split(/\n(?=@@ )/) ?? []) {
    const [, oldStart, oldCount = 1, newStart, newCount = 1] = HUNK_HEADER.exec(hunk) ?? [];
    const starts = { old: Number(oldStart), new: Number(newStart) };
    const count = Number(side === "old" ? oldCount : newCount);

    const first = Math.max(starts[side], location.startLine);
    const last = Math.min(starts[side] + count - 1, location.endLine ?? location.startLine);
    if (file && first <= last) {
      const lines: Lines = { side, first, last };
      return {
        path: file.path,
        previousPath: file.previousPath,
        lines,
        otherLine: otherLineOf(lines, hunk, starts),
      };
    }
  }
  return undefined;
}

function otherLineOf(
  { side, last }: Lines,
  hunk: string,
  starts: Record<Lines["side"], number>,
): number | undefined {
  const at = { ...starts };

  for (const [sign] of hunk.split("\n").slice(1)) {
    if (sign === " " && at[side] === last) return at[side === "old" ? "new" : "old"];
    if (sign === " " || sign === "-") at.old += 1;
    if (sign === " " || sign === "+") at.new += 1;
  }
  return undefined;
}
