// Finds a checkout's latest review, by its branch or by a commit.

import { and, desc, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import type { Queries } from "#db/client.ts";
import { reviews } from "#db/schema.ts";
import type { TargetSummary } from "#server/schema/target.ts";
import { branchOf, type Checkout } from "./scope.ts";

export type LatestQuery = { checkout: Checkout } | { commit: string };

export async function findLatestId(
  queries: Queries,
  query: LatestQuery,
): Promise<string | undefined> {
  if ("checkout" in query) return findNewest(queries, onBranchOf(query.checkout));

  // A review of the work tree names HEAD too, but is about what came after it.
  const hasCommit = eq(targetField("headCommit"), query.commit);
  const coversCommit = inArray(targetField("kind"), ["commit", "base"]);
  return findNewest(queries, and(hasCommit, coversCommit));
}

/** A demo or an evaluation's review is never the one that is meant. */
export async function findNewest(queries: Queries, where?: SQL): Promise<string | undefined> {
  const [row] = await queries
    .select({ id: reviews.id })
    .from(reviews)
    .where(and(eq(reviews.demo, false), eq(reviews.evaluation, false), where))
    .orderBy(desc(reviews.startedAt))
    .limit(1);

  return row?.id;
}

/** A repository's id and folder differ between computers, so an imported review goes by its name. */
export function onBranchOf(target: Checkout & Pick<TargetSummary, "baseCommit">): SQL | undefined {
  const { repository, pullRequest, baseCommit } = target;
  const branch = sql`coalesce(${targetField("pullRequest.url")}, ${targetField("repository.branch")})`;

  const local = and(
    eq(reviews.imported, false),
    sql`${targetField("repository.id")} is ${repository?.id ?? null}`,
    eq(sql`coalesce(${branch}, ${targetField("root")})`, branchOf(target)),
  );
  if (!repository) return local;

  const isSameRepository = or(
    eq(targetField("repository.name"), repository.name),
    eq(targetField("baseCommit"), baseCommit ?? ""),
  );
  const imported = and(
    eq(reviews.imported, true),
    sql`${branch} is ${pullRequest?.url ?? repository.branch ?? null}`,
    pullRequest ? undefined : isSameRepository,
  );
  return or(local, imported);
}

export function targetField(path: string): SQL<string | null> {
  return sql`${reviews.target} ->> ${`$.${path}`}`;
}
