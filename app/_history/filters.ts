import type { HistoryFilter } from "#server/schema/history-filter.ts";
import { STATUSES } from "#server/schema/vocabulary.ts";
import { startOfDay, startOfPeriod } from "./periods.ts";

export const LISTED_STATUSES = ["running", ...STATUSES] as const;

/** The value of `period` under which `from` and `to` are offered. */
export const RANGE = "range";

export const FILTER_NAMES = [
  "q",
  "repository",
  "branch",
  "status",
  "mode",
  "model",
  "period",
  "from",
  "to",
  "evaluations",
] as const;

export type Filters = Partial<Record<(typeof FILTER_NAMES)[number], string>>;

type ListInput = HistoryFilter & { before?: string };

/** The filters in the URL. Invalid values are dropped. */
export function readFilters(params: URLSearchParams): Filters {
  const filters: Filters = Object.fromEntries(
    FILTER_NAMES.map((name) => [name, params.get(name)?.trim() || undefined]),
  );

  const [from, to] = [filters.from, filters.to].map((date) =>
    startOfDay(date) === undefined ? undefined : date,
  );
  const isKnown = filters.period === RANGE || startOfPeriod(filters.period, new Date());
  const period = isKnown ? filters.period : undefined;

  return { ...filters, status: statusOf(filters), period: from || to ? RANGE : period, from, to };
}

/** The input of `history.list`. A date range includes both ends. */
export function listInputOf(params: URLSearchParams, now = new Date()): ListInput {
  const filters = readFilters(params);
  const { q, repository, branch, mode, model, period, from, to } = filters;

  return {
    search: q,
    repository,
    branch,
    status: statusOf(filters),
    mode,
    model,
    evaluations: filters.evaluations ? true : undefined,
    since: startOfDay(from) ?? startOfPeriod(period, now),
    until: startOfDay(to, 1),
    before: params.get("before") || undefined,
  };
}

/** The same on the server and in the browser, even where their time zones differ. */
export function listKey(params: URLSearchParams): string {
  return JSON.stringify([readFilters(params), params.get("before")]);
}

function statusOf({ status }: Filters): HistoryFilter["status"] {
  return LISTED_STATUSES.find((known) => known === status?.toLowerCase());
}
