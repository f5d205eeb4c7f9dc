"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Target } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTRPC } from "#app/_api/client.ts";
import { TabTitle } from "#app/_components/browser-tab.tsx";
import { CodeSpans } from "#app/_components/code-spans.tsx";
import { CopyButton } from "#app/_components/copy-button.tsx";
import { FilterSelect } from "#app/_components/filter-select.tsx";
import { EmptyState, LoadFailure, Loading } from "#app/_components/placeholders.tsx";
import { useQueryParams } from "#app/_hooks/use-query-params.ts";
import { Section } from "#app/reviews/[id]/section.tsx";
import {
  bestPanels,
  CANDIDATE_COLUMNS,
  describeGaps,
  describeMethod,
  describeRecommendation,
  describeWinner,
  PANEL_COLUMNS,
  PANEL_NOTE,
  saveCommand,
} from "#server/report/evaluation.ts";
import type { EvaluationReport } from "#server/schema/evaluation-report.ts";
import { CaseGrid } from "./case-grid.tsx";
import { CostPlot } from "./cost-plot.tsx";
import { ScoreTable } from "./score-table.tsx";

/** A result is stored after its review has ended, so the history's own signal comes too early. */
const REFRESH_MS = 5000;

export function EvaluationsView(): ReactNode {
  const trpc = useTRPC();
  const { params, change } = useQueryParams();

  const list = useQuery(trpc.evaluation.list.queryOptions());
  const id = params.get("id") ?? list.data?.[0]?.id;
  const budget = Number.parseFloat(params.get("budget") ?? "");
  const report = useQuery({
    ...trpc.evaluation.report.queryOptions({
      id: id ?? "",
      budget: budget >= 0 ? budget : undefined,
    }),
    enabled: id !== undefined,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data?.candidates.some(({ notRun, notJudged }) => notRun + notJudged > 0) && REFRESH_MS,
  });

  const error = list.error ?? report.error;
  const data = error?.data?.userError ? undefined : report.data;
  const isEmpty = list.data?.length === 0;
  const choices = (list.data ?? []).map((one) => ({
    value: one.id,
    label: `${one.repository}, ${one.file}`,
  }));

  return (
    <div className="space-y-6">
      <TabTitle parts={["Evaluations"]} />
      <div className="flex flex-wrap items-end gap-2">
        <div className="mr-auto">
          <h1 className="font-semibold text-xl">Evaluations</h1>
          <p className="text-muted">What models and panels caught of a repository's past bugs.</p>
        </div>
        {choices.length > 0 && (
          <FilterSelect
            name="Cases"
            choices={choices}
            value={id}
            onChange={(id) => change({ id, case: undefined })}
          />
        )}
      </div>

      {isEmpty && (
        <EmptyState icon={Target} title="No evaluations">
          <CodeSpans text="In a repository, run `pi-review eval mine --limit 60 > cases.jsonl`, and then `pi-review eval run cases.jsonl` with a `--model` for each candidate." />
        </EmptyState>
      )}
      {!isEmpty &&
        !data &&
        (error ? <LoadFailure userError={error.data?.userError} /> : <Loading />)}
      {!isEmpty && data && <Report report={data} />}
    </div>
  );
}

function Report({ report }: { report: EvaluationReport }): ReactNode {
  const panels = bestPanels(report);

  return (
    <>
      <Recommendation report={report} />
      <Section title="Defects caught against cost">
        <CostPlot report={report} />
      </Section>
      <Section title="Candidates" note={describeMethod(report)}>
        <ScoreTable name="Candidate" scores={report.candidates} columns={CANDIDATE_COLUMNS} />
        {[describeWinner(report), ...describeGaps(report)].map(
          (line) => line && <p key={line}>{line}</p>,
        )}
        <ul className="list-disc pl-5 text-muted">
          {report.caveats.map((caveat) => (
            <li key={caveat}>{caveat}</li>
          ))}
        </ul>
      </Section>
      {panels.length > 0 && (
        <Section title="Best panels" note={PANEL_NOTE}>
          <ScoreTable name="Panel" scores={panels} columns={PANEL_COLUMNS} />
        </Section>
      )}
      <Section
        title="Cases"
        count={report.cases.length}
        note="An outcome opens its review, and a case its defects."
      >
        <CaseGrid report={report} />
        <Link href="/?evaluations=only" prefetch={false} className="link">
          List the reviews of all evaluations
        </Link>
      </Section>
    </>
  );
}

function Recommendation({ report }: { report: EvaluationReport }): ReactNode {
  const { params, change } = useQueryParams();

  return (
    <section aria-label="Recommendation" className="card space-y-3 p-4">
      <p role="status" className="break-words font-medium">
        {describeRecommendation(report)}
      </p>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <label className="flex items-center gap-2 text-muted">
          Budget for a review, in US dollars
          <input
            type="number"
            min={0}
            step="any"
            placeholder="Any"
            defaultValue={params.get("budget") ?? ""}
            onChange={({ target }) => change({ budget: target.value }, { replace: true })}
            className="input h-8 w-24"
          />
        </label>
        {report.recommended && (
          <div className="flex flex-wrap items-center gap-2">
            <code className="inline-code">{saveCommand(report)}</code>
            <CopyButton text={saveCommand(report)} label="Copy the command" />
          </div>
        )}
      </div>
    </section>
  );
}
