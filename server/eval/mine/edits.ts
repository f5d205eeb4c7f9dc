// Compares two versions of one line, token by token.

import type { Line } from "./patches.ts";

/** The tokens that one version has and the other lacks. */
export interface Edit {
  removed: string[];
  added: string[];
}

/** Lines with a smaller share of their tokens in common are not versions of each other. */
const LEAST_LIKENESS = 0.6;
const MOST_COMPARED = 200;

/** The changed line on the other side of a hunk that is most like this one, and the edit to it. */
export function findCounterpart(line: Line, side: Line[]): (Edit & { line: Line }) | undefined {
  const own = tokensOf(line);
  const others = side.filter(({ isChanged }) => isChanged).slice(0, MOST_COMPARED);

  const edits = others.map((other) => {
    const tokens = tokensOf(other);
    const [removed, added] = [without(own, tokens), without(tokens, own)];
    const likeness = 1 - (removed.length + added.length) / (own.length + tokens.length);
    return { line: other, removed, added, likeness };
  });
  return edits
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)[0];
}

/**
 * Whether an earlier edit of a line left alone all that the fix changes in it, as a rename does.
 * `undo` leads from the edited line back to the one before.
 */
export function isUnrelated(undo: Edit, fix: Edit): boolean {
  if (isOnlyBrackets(undo) && !isOnlyBrackets(fix)) return true;

  const shares = (one: string[], other: string[]): boolean => one.some((it) => other.includes(it));
  return (
    fix.removed.length > 0 && !shares(fix.removed, undo.removed) && !shares(fix.added, undo.added)
  );
}

/** As a formatter's edit is: `(a)` to `a`, or `a["b"]` to `a.b`. */
function isOnlyBrackets({ removed, added }: Edit): boolean {
  return [...removed, ...added].every((token) => /^[()[\]{}.`]$/.test(token));
}

function tokensOf({ text, essence }: Line): string[] {
  const tokens = text.slice(0, 1000).match(/[\p{L}\p{N}_]+|[^\s,;"']/gu) ?? [];
  // The rest is a comment.
  return tokens.filter((token) => essence.includes(token));
}

function without(tokens: string[], others: string[]): string[] {
  const rest = [...tokens];
  for (const token of others) {
    const at = rest.indexOf(token);
    if (at >= 0) rest.splice(at, 1);
  }
  return rest;
}
