// Puts a finding's suggestion in place of the lines that it cites.

import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import writeFileAtomic from "write-file-atomic";
import type { HistoryEditor } from "#server/history/history.ts";
import { findLines } from "#server/pipeline/memory/anchors.ts";
import type { Listed } from "#server/report/findings.ts";
import { formatPlace } from "#server/report/wording.ts";
import type { Hunk } from "#server/schema/target.ts";
import { messageOf, UserError } from "#server/user-error.ts";
import { readCheckoutFile } from "./checkout-file.ts";

export interface Edit {
  /** From the root. */
  path: string;
  file: string;
  text: string;
  /** The hunks of a unified diff. */
  diff: string;
  hunks: Hunk[];
}

/** Throws a UserError unless the cited lines are in the file, wherever they have moved. */
export async function planEdit(finding: Listed, root: string): Promise<Edit> {
  const { id, path, suggestion, quote } = finding;
  if (!path || suggestion === undefined || quote === undefined) {
    throw new UserError(
      `${id} has no suggestion to apply.`,
      "Fix it by hand, or give `--format prompt` to your agent.",
    );
  }

  const { file, text: before } = await readCheckoutFile(root, path);
  const [mark = ""] = /^\uFEFF/.exec(before) ?? [];
  const lines = before.slice(mark.length).split(/(?<=\n)/);

  const { startLine = 0, endLine = startLine } = findLines(finding, lines.join("")) ?? {};
  const cited = lines.slice(startLine - 1, endLine);
  const code = cited.map((line) => line.replace(/\r?\n$/, "")).join("\n");
  if (startLine === 0 || code !== quote) {
    throw new UserError(
      `${formatPlace(finding)} has changed since the review, so nothing was written.`,
      "Make the change by hand, or review again.",
    );
  }

  if (standsAround(suggestion, { lines, startLine, endLine })) {
    throw new UserError(
      `${id}'s suggestion is already at ${formatPlace(finding)}.`,
      "Review again.",
    );
  }

  const lineBreakOf = (line = ""): string | undefined => /\r?\n$/.exec(line)?.[0];
  const lineBreak = lineBreakOf(cited[0]) ?? lineBreakOf(lines[0]) ?? "\n";
  const replacement = suggestion.replaceAll("\n", lineBreak) + (lineBreakOf(cited.at(-1)) ?? "");
  const text = mark + lines.toSpliced(startLine - 1, cited.length, replacement).join("");

  const patch = structuredPatch(path, path, before, text, "", "", { context: 3 });
  const hunks = patch.hunks.map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    heading: "",
    lines: lines.map((line) => line.replace(/\r$/, "")),
  }));
  return { path, file, text, hunks, diff: formatPatch(patch, OMIT_HEADERS).replaceAll("\r", "") };
}

/** A suggestion that adds to the cited lines leaves them in the file once it is applied. */
function standsAround(
  suggestion: string,
  { lines, startLine, endLine }: { lines: string[]; startLine: number; endLine: number },
): boolean {
  const wanted = suggestion.split("\n");
  const added = wanted.length - (endLine - startLine + 1);

  return Array.from(
    { length: added > 0 ? added + 1 : 0 },
    (_, above) => startLine - 1 - above,
  ).some((first) =>
    wanted.every((line, index) => lines[first + index]?.replace(/\r?\n$/, "") === line),
  );
}

/**
 * Reads the file again, since it may have been edited while the user read the diff. The finding is
 * marked as fixed, unless it has other places.
 */
export async function applySuggestion(
  { id, finding, root }: { id: string; finding: Listed; root: string },
  history: HistoryEditor | undefined,
): Promise<{ isFixed: boolean }> {
  const { path, file, text } = await planEdit(finding, root);

  await writeFileAtomic(file, text).catch((error: unknown) => {
    const reason = `cannot write ${path}: ${messageOf(error).split(",")[0]}.`;
    throw new UserError(reason, "Check its folder's permissions.", "unreadable");
  });
  if (finding.alsoAt?.length) return { isFixed: false };

  await history?.setTriage({ id, findingId: finding.id, triage: { state: "fixed" } });
  return { isFixed: true };
}
