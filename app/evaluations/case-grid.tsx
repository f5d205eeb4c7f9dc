import Link from "next/link";
import type { ReactNode } from "react";
import { BADGES, type Badge, BadgeLabel } from "#app/_components/badge.tsx";
import { Dialog } from "#app/_components/dialog.tsx";
import { capitalize } from "#app/_components/format.ts";
import { useQueryParams } from "#app/_hooks/use-query-params.ts";
import { OUTCOME_WORDS } from "#server/report/evaluation.ts";
import { countOf } from "#server/report/wording.ts";
import type { Cell, EvaluationReport } from "#server/schema/evaluation-report.ts";
import { CaseDefects } from "./case-defects.tsx";

const LOOKS: Record<Cell["outcome"], Badge> = {
  caught: BADGES.clean,
  partly_caught: { ...BADGES.has_findings, tone: "tone-warning" },
  missed: { ...BADGES.failed, tone: "tone-bad" },
  passed: BADGES.completed,
  flagged: { ...BADGES.has_findings, tone: "tone-warning" },
  failed: BADGES.blocked,
  not_judged: BADGES.queued,
  not_run: BADGES.queued,
};

export function CaseGrid({
  report: { cases, candidates },
}: {
  report: EvaluationReport;
}): ReactNode {
  const { params, change } = useQueryParams();
  const chosen = cases.find(({ id }) => id === params.get("case"));

  return (
    <div className="card overflow-x-auto">
      <table aria-label="Cases" className="stats-table text-left">
        <thead>
          <tr>
            <th scope="col">Case</th>
            {candidates.map(({ name }) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {cases.map(({ id, title, defects, cells }) => (
            <tr key={id}>
              <th scope="row" className="w-1/2 min-w-48 max-w-0 font-normal">
                {defects.length > 0 ? (
                  <button
                    type="button"
                    onClick={() => change({ case: id })}
                    className="link block max-w-full cursor-pointer truncate"
                  >
                    {title ?? id}
                  </button>
                ) : (
                  <div className="truncate">{title ?? id}</div>
                )}
                <div className="truncate text-muted text-xs">
                  <span className="font-mono">{id}</span>,{" "}
                  {defects.length > 0 ? countOf(defects.length, "defect") : "control"}
                </div>
              </th>
              {candidates.map(({ name }, index) => (
                <td key={name}>{cells[index] && <Outcome cell={cells[index]} />}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>

      <Dialog
        wide
        open={Boolean(chosen)}
        onClose={() => change({ case: undefined })}
        title={chosen?.title ?? chosen?.id ?? ""}
      >
        {chosen && <CaseDefects one={chosen} names={candidates.map(({ name }) => name)} />}
      </Dialog>
    </div>
  );
}

function Outcome({ cell: { outcome, reviewId, reason } }: { cell: Cell }): ReactNode {
  const label = (
    <BadgeLabel badge={{ ...LOOKS[outcome], label: capitalize(OUTCOME_WORDS[outcome]) }} />
  );
  if (!reviewId) return <div title={reason}>{label}</div>;

  return (
    <Link
      href={`/reviews/${reviewId}`}
      prefetch={false}
      title={reason}
      className="block w-fit hover:underline"
    >
      {label}
    </Link>
  );
}
