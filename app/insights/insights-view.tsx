"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTRPC } from "#app/_api/client.ts";
import { TabTitle } from "#app/_components/browser-tab.tsx";
import { FilterSelect } from "#app/_components/filter-select.tsx";
import { EmptyState, LoadFailure, Loading } from "#app/_components/placeholders.tsx";
import { RepositoryFilter } from "#app/_history/repository-filter.tsx";
import { useQueryParams } from "#app/_hooks/use-query-params.ts";
import type { Insights } from "#server/schema/insights.ts";
import { Charts } from "./charts.tsx";
import { ModelTable } from "./model-table.tsx";
import { ALL_TIME, PERIOD_CHOICES, periodOf, scopeKey, scopeOf } from "./scope.ts";

interface Props {
  /** The server-rendered data for the initial URL. */
  initial?: { key: string; insights: Insights };
}

export function InsightsView({ initial }: Props): ReactNode {
  const trpc = useTRPC();
  const { params, change } = useQueryParams();
  const scope = scopeOf(params);

  const { data, error, isPlaceholderData, refetch } = useQuery({
    ...trpc.history.insights.queryOptions(scope),
    initialData: initial?.key === scopeKey(params) ? initial.insights : undefined,
    placeholderData: keepPreviousData,
  });
  const facets = useQuery(trpc.history.facets.queryOptions({}));

  const userError = error?.data?.userError;
  const insights = userError ? undefined : data;

  return (
    <div className="space-y-4">
      <TabTitle parts={["Insights"]} />
      <div className="flex flex-wrap items-end gap-2">
        <div className="mr-auto">
          <h1 className="font-semibold text-xl">Insights</h1>
          <p className="text-muted">Reviews that have ended. Demos and evaluations are left out.</p>
        </div>
        <RepositoryFilter
          repositories={facets.data?.repositories ?? []}
          value={scope.repository}
          onChange={(repository) => change({ repository })}
        />
        <FilterSelect
          name="Period"
          choices={PERIOD_CHOICES}
          value={periodOf(params)}
          onChange={(period) => change({ period })}
        />
      </div>

      {!insights && error && <LoadFailure userError={userError} onRetry={refetch} />}
      {!insights && !error && <Loading />}
      {insights?.total.reviews === 0 && <NoReviews />}
      {insights && insights.total.reviews > 0 && (
        <div
          aria-busy={isPlaceholderData}
          className={`space-y-8 ${isPlaceholderData ? "stale" : ""}`}
        >
          <Charts insights={insights} />
          <ModelTable models={insights.models} />
        </div>
      )}
    </div>
  );
}

function NoReviews(): ReactNode {
  const { params, change } = useQueryParams();
  const canWiden = periodOf(params) !== ALL_TIME || Boolean(params.get("repository"));
  const widen = (): void => change({ period: ALL_TIME, repository: undefined });

  return (
    <EmptyState
      icon={ChartColumn}
      title="No reviews to count"
      action={
        <div className="flex gap-2">
          {canWiden && (
            <button type="button" onClick={widen} className="button">
              Count all reviews
            </button>
          )}
          <Link href="/new" prefetch={false} className="button button-primary">
            Start a review
          </Link>
        </div>
      }
    >
      As reviews end, this page shows how they came out, what they cost, and which models find what
      you go on to fix.
    </EmptyState>
  );
}
