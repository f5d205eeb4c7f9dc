import { type SQL, sql } from "drizzle-orm";
import type { Queries } from "#db/client.ts";
import { repositoryIds } from "#server/history/facets.ts";
import type { Insights, InsightsScope, Period, Tally } from "#server/schema/insights.ts";
import { STATUSES, type Status } from "#server/schema/vocabulary.ts";
import { type Calendar, calendarOf } from "./calendar.ts";
import { readModels } from "./models.ts";

type PeriodSums = Record<Status | "totalTokens" | "costTotal", number>;

export async function readInsights(queries: Queries, scope: InsightsScope): Promise<Insights> {
  const ids = await repositoryIds(queries, scope.repository);
  const inRepository = ids
    ? sql`repository_id IN ${ids.map((id) => JSON.stringify(id))}`
    : sql`true`;
  const since = scope.since ?? 0;

  const calendar = await calendarFor(queries, scope, inRepository);
  const periods = await readPeriods(queries, calendar, since, inRepository);
  const models = await readModels(queries, sql`started_at >= ${since} AND ${inRepository}`);

  return { unit: calendar.unit, periods, total: addUp(periods), models };
}

async function calendarFor(
  queries: Queries,
  scope: InsightsScope,
  inRepository: SQL,
): Promise<Calendar> {
  const edge = (order: SQL): SQL => sql`(
    SELECT started_at FROM reviews INDEXED BY reviews_over_time
    WHERE started_at >= ${scope.since ?? 0} AND NOT demo AND NOT evaluation AND status != 'running' AND ${inRepository}
    ORDER BY started_at ${order} LIMIT 1)`;
  const { first, last } = await queries.get<{ first: number | null; last: number }>(
    sql`SELECT ${edge(sql`ASC`)} AS first, ${edge(sql`DESC`)} AS last`,
  );

  if (first === null) return { unit: "day", periods: [] };
  return calendarOf(scope.since ?? first, Math.max(last, Date.now()), scope.timeZone);
}

async function readPeriods(
  queries: Queries,
  { periods }: Calendar,
  since: number,
  inRepository: SQL,
): Promise<Period[]> {
  const spans = periods.map(({ start, end }) => [Math.max(start, since), end]);
  const outcomes = STATUSES.map(
    (status) => `'${status}', count(*) FILTER (WHERE status = '${status}')`,
  );

  // A subquery for each period adds up as it reads. GROUP BY would first sort every review.
  const rows = await queries.all<{ sums: string }>(sql`
    SELECT (
      SELECT json_object(${sql.raw(outcomes.join())},
        'totalTokens', total(total_tokens), 'costTotal', total(cost_total))
      FROM reviews INDEXED BY reviews_over_time
      WHERE started_at >= span.value ->> 0 AND started_at < span.value ->> 1
        AND NOT demo AND NOT evaluation AND ${inRepository}
    ) AS sums
    FROM json_each(${JSON.stringify(spans)}) AS span ORDER BY span.key`);

  return periods.map(({ date }, index) => {
    const { totalTokens, costTotal, ...outcomes }: PeriodSums = JSON.parse(rows[index]?.sums ?? "");
    return { date, reviews: sumOf(Object.values(outcomes)), outcomes, totalTokens, costTotal };
  });
}

function addUp(periods: Period[]): Tally {
  const total = (pick: (period: Period) => number): number => sumOf(periods.map(pick));
  const outcomes = STATUSES.map((status) => [status, total(({ outcomes }) => outcomes[status])]);

  return {
    reviews: total(({ reviews }) => reviews),
    outcomes: Object.fromEntries(outcomes),
    totalTokens: total(({ totalTokens }) => totalTokens),
    costTotal: total(({ costTotal }) => costTotal),
  };
}

function sumOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}
