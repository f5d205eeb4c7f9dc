// A case's known defects, and which finding of each candidate counts as each.

import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTRPC } from "#app/_api/client.ts";
import { OUTCOME_WORDS } from "#server/report/evaluation.ts";
import { clip } from "#server/report/wording.ts";
import type { Cell, EvaluationReport } from "#server/schema/evaluation-report.ts";

const DECIDED_BY = { judge: "By the judge", place: "By place", user: "By you" };

interface Props {
  one: EvaluationReport["cases"][number];
  names: string[];
}

export function CaseDefects({ one: { defects, cells }, names }: Props): ReactNode {
  return [...defects.entries()].map(([at, { description, path, startLine, code }]) => (
    <section
      key={at}
      aria-label={`Defect ${at + 1}`}
      className="space-y-2 border-line border-t pt-3"
    >
      <h3 className="break-all font-semibold">
        Defect {at + 1}{" "}
        <span className="font-mono font-normal text-muted text-xs">
          {path && [path, startLine].filter(Boolean).join(":")}
        </span>
      </h3>
      <p className="whitespace-pre-wrap break-words">{description}</p>
      {code && <pre className="code-block whitespace-pre-wrap">{code}</pre>}
      {names.map(
        (name, index) =>
          cells[index] && <MatchField key={name} name={name} cell={cells[index]} at={at} />,
      )}
    </section>
  ));
}

function MatchField({ name, cell, at }: { name: string; cell: Cell; at: number }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const { mutate, error } = useMutation(
    trpc.evaluation.overrule.mutationOptions({ onSuccess: () => queryClient.invalidateQueries() }),
  );

  const { reviewId, findings, matches, outcome } = cell;
  const match = matches[at];
  if (!reviewId || findings.length === 0 || (!match && outcome !== "not_judged")) {
    return (
      <p>
        <span className="font-medium">{name}</span>: {OUTCOME_WORDS[outcome]}
      </p>
    );
  }

  const change = { reviewId, defect: at + 1 };
  return (
    <div>
      <label className="label">
        {name}
        <select
          value={match?.findingId ?? ""}
          onChange={({ target }) => mutate({ ...change, findingId: target.value || null })}
          className="input mt-1 block w-full font-normal"
        >
          <option value="">No finding is this defect</option>
          {findings.map(({ id, summary }) => (
            <option key={id} value={id}>
              {id}: {clip(summary, 100)}
            </option>
          ))}
        </select>
      </label>
      <p className="hint break-words">
        {match ? DECIDED_BY[match.by] : "Not judged"}
        {match?.reason ? `: ${match.reason} ` : ". "}
        {match?.by === "user" && (
          <button type="button" onClick={() => mutate(change)} className="link cursor-pointer">
            Undo
          </button>
        )}
      </p>
      {error && (
        <p role="alert" className="text-bad">
          It was not changed: {error.data?.userError?.reason ?? "the dashboard did not answer."}
        </p>
      )}
    </div>
  );
}
