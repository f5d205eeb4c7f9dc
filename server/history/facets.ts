import { and, desc, eq, inArray, lte, max, sql, sum } from "drizzle-orm";
import type { Queries } from "#db/client.ts";
import { insertRows } from "#db/insert-rows.ts";
import { facets } from "#db/schema.ts";
import type { HistoryEntry } from "#server/schema/history.ts";
import type { Facet, HistoryFacets } from "#server/schema/history-filter.ts";
import { listReviews } from "./list.ts";
import { withRepositoryId } from "./repositories.ts";
import { foldName } from "./search/terms.ts";

type Counted = Pick<HistoryEntry, "startedAt" | "target" | "mode" | "models"> & {
  evaluation?: boolean;
};

/** Only the most recent branches are offered. Any other can still be filtered by. */
const MAX_BRANCHES = 200;

/** Adds reviews to the counts, or takes them away. */
export async function updateFacetCounts(
  queries: Queries,
  counted: Counted[],
  count: 1 | -1,
): Promise<void> {
  const listed = counted.filter(({ evaluation }) => !evaluation);
  const rows = listed.flatMap(({ startedAt, target: { repository }, mode, models }) => {
    const row = (
      kind: keyof HistoryFacets,
      value: string,
      label = value,
    ): typeof facets.$inferInsert => ({
      kind,
      repositoryId: repository?.id ?? "",
      value,
      label,
      count,
      latestAt: startedAt,
    });

    return [
      ...(repository ? [row("repositories", repository.id, repository.name)] : []),
      ...(repository?.branch ? [row("branches", repository.branch)] : []),
      row("modes", mode),
      ...models.map((model) => row("models", model)),
    ];
  });

  const add = sql`ON CONFLICT DO UPDATE SET
    count = count + excluded.count, latest_at = max(latest_at, excluded.latest_at)`;
  await insertRows(queries, facets, rows, add);
  if (count < 0) await queries.delete(facets).where(lte(facets.count, 0));
}

export async function readFacets(queries: Queries, repository?: string): Promise<HistoryFacets> {
  const ids = await repositoryIds(queries, repository);

  return {
    repositories: await withPaths(queries, await valuesOf(queries, "repositories")),
    branches: await valuesOf(queries, "branches", ids),
    modes: await valuesOf(queries, "modes"),
    models: await valuesOf(queries, "models"),
  };
}

/** Adds its latest checkout to each repository whose name another has too. */
function withPaths(queries: Queries, repositories: Facet[]): Promise<Facet[]> {
  const byName = Map.groupBy(repositories, ({ label }) => foldName(label));

  return Promise.all(
    repositories.map(async (facet) => {
      if (byName.get(foldName(facet.label))?.length === 1) return facet;

      const [latest] = await listReviews(queries, { repository: facet.value, limit: 1 });
      return { ...facet, path: latest?.target.root };
    }),
  );
}

/** The repositories that have this id, name or path; undefined, meaning all, for a blank one. */
export async function repositoryIds(queries: Queries, name = ""): Promise<string[] | undefined> {
  const wanted = foldName((await withRepositoryId(queries, { repository: name })).repository);
  if (wanted === "") return undefined;

  return (await valuesOf(queries, "repositories"))
    .filter(({ value, label }) => foldName(value) === wanted || foldName(label) === wanted)
    .map(({ value }) => value);
}

function valuesOf(queries: Queries, kind: keyof HistoryFacets, ids?: string[]): Promise<Facet[]> {
  const inScope = and(eq(facets.kind, kind), ids && inArray(facets.repositoryId, ids));
  const recent = queries
    .selectDistinct({ value: facets.value })
    .from(facets)
    .where(inScope)
    .orderBy(desc(facets.latestAt))
    .limit(kind === "branches" ? MAX_BRANCHES : Number.MAX_SAFE_INTEGER);

  return queries
    .select({ value: facets.value, label: facets.label, count: sum(facets.count).mapWith(Number) })
    .from(facets)
    .where(and(inScope, inArray(facets.value, recent)))
    .groupBy(facets.value)
    .orderBy(desc(max(facets.latestAt)), facets.value);
}
