import { and, type SQL, sql } from "drizzle-orm";
import type { Page } from "#server/history/history.ts";
import { withoutLineNumbers } from "#server/report/wording.ts";
import { UserError } from "#server/user-error.ts";
import { firstPositionAt } from "./position.ts";
import { EVALUATION, EVERY_REVIEW, splitCamelCase, TAGGED, tagOf, wordsOf } from "./terms.ts";

const MAX_SEARCH_LENGTH = 1000;
/** As in the migration that makes the index. */
const SHORTEST_PREFIX = 3;
const NO_REVIEW = "_none";

/** A phrase in quotes, or a run with no space in it, such as a path. */
const QUERY_PART = /["“”]([^"“”]*)["“”]|[^\s"“”]+/g;

/** A subquery of the positions of a page's reviews. */
export function positionsOf(page: Page): SQL {
  const { since, until, before, limit = -1 } = page;
  const cursor = sql`coalesce((SELECT position FROM reviews WHERE id = ${before}), 0)`;
  const end = firstPositionAt(until ?? Number.POSITIVE_INFINITY);

  // FTS5 seeks by one bound on each side, and only if it is an integer, which a bound number is not.
  const condition = and(
    sql`search MATCH ${expressionOf(page)}`,
    sql`rowid >= CAST(${firstPositionAt(since ?? 0)} AS INTEGER)`,
    sql`rowid < CAST(${before === undefined ? end : sql`min(${end}, ${cursor})`} AS INTEGER)`,
  );

  return sql`(SELECT rowid FROM search WHERE ${condition} ORDER BY rowid DESC LIMIT ${limit})`;
}

function expressionOf(page: Page): string {
  const tags = TAGGED.flatMap((filter) => {
    const value = page[filter];
    return value?.trim() ? [tagOf(filter, value)] : [];
  });

  const all = [...tags, ...clausesOf(page.search?.trim() ?? "")];
  if (page.evaluations) all.push(EVALUATION);

  const unwanted = [
    ...(page.ended ? [tagOf("status", "running")] : []),
    ...(page.evaluations || page.withEvaluations ? [] : [EVALUATION]),
  ];
  return [`(${[...new Set(all)].join(" AND ") || EVERY_REVIEW})`, ...unwanted].join(" NOT ");
}

function clausesOf(search: string): string[] {
  if (search === "") return [];
  if (search.length > MAX_SEARCH_LENGTH) {
    throw new UserError(
      `the search text is longer than ${MAX_SEARCH_LENGTH} characters.`,
      "Search for a few of its words.",
    );
  }

  const clauses = [...search.matchAll(QUERY_PART)].flatMap(([part, quoted]) => {
    const phrases = [...new Set([part, withoutLineNumbers(quoted ?? part)])]
      .flatMap(spellingsOf)
      .map((words) => phraseOf(words, quoted !== undefined));
    return phrases.length > 0 ? `(${phrases.join(" OR ")})` : [];
  });

  return clauses.length > 0 ? clauses : [NO_REVIEW];
}

/** `parseConfig` also finds `parse_config`, and the middle of `reparseConfigFile`. */
function spellingsOf(part: string): string[][] {
  const whole = wordsOf(part);
  const parts = wordsOf(splitCamelCase(part));
  if (whole.length === 0) return [];

  return parts.length > whole.length ? [whole, parts] : [whole];
}

function phraseOf(words: string[], isExact: boolean): string {
  const isPrefix = !isExact && (words.at(-1) ?? "").length >= SHORTEST_PREFIX;
  return `"${words.join(" ")}"${isPrefix ? "*" : ""}`;
}
