import { useQuery } from "@tanstack/react-query";
import { RotateCcw, RotateCw } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTRPC } from "#app/_api/client.ts";
import { UserErrorNote } from "#app/_components/banner.tsx";
import { Dialog, DialogActions } from "#app/_components/dialog.tsx";
import { resultOf, useStartReview } from "#app/_hooks/use-start-review.ts";
import type { Preflight } from "#server/api/dashboard-service.ts";
import { hasFailedVerifier } from "#server/report/findings.ts";
import {
  DEMO_NOTICE,
  formatCost,
  formatDuration,
  isPanelRecord,
  isQuestion,
  nameOfPullRequest,
} from "#server/report/wording.ts";
import type { StoredReview } from "#server/schema/history.ts";
import type { GitChange } from "#server/schema/request.ts";

type RerunKind = "again" | "retry";

const TITLES: Record<RerunKind, string> = { again: "Run again", retry: "Retry failed reviewers" };

export function RunAgain({ review }: { review: StoredReview }): ReactNode {
  const [kind, setKind] = useState<RerunKind>();
  const close = (): void => setKind(undefined);
  const { request, imported } = review;
  if (imported || request.evaluation || isQuestion(request) || request.job.kind === "merge")
    return null;

  return (
    <>
      {hasFailedReviewer(review) && (
        <button type="button" onClick={() => setKind("retry")} className="button">
          <RotateCcw className="icon w-3.5" />
          {TITLES.retry}
        </button>
      )}
      <button type="button" onClick={() => setKind("again")} className="button">
        <RotateCw className="icon w-3.5" />
        {TITLES.again}
      </button>
      <Dialog open={kind !== undefined} onClose={close} title={TITLES[kind ?? "again"]}>
        {kind && <Confirmation from={kind} id={review.id} onClose={close} />}
      </Dialog>
    </>
  );
}

/** A review costs money, so this first shows what would run, or why nothing can. */
function Confirmation(props: { from: RerunKind; id: string; onClose(): void }): ReactNode {
  const { from, id, onClose } = props;
  const router = useRouter();

  const { data, userError: preflightError } = resultOf(
    useQuery(useTRPC().start.preflight.queryOptions({ from, id }, { gcTime: 0 })),
  );
  const { start, isStarting, hasStarted, userError } = useStartReview((started) =>
    router.push(`/reviews/${started}`),
  );

  if (preflightError) {
    return (
      <UserErrorNote userError={preflightError}>
        <Link href="/new" prefetch={false} className="link">
          Start a new review
        </Link>
      </UserErrorNote>
    );
  }
  if (!data) return <p className="text-muted">Checking the request…</p>;

  const isBusy = isStarting || hasStarted;
  return (
    <>
      <PreflightSummary preflight={data} />
      {userError && <UserErrorNote userError={userError} />}
      <DialogActions
        isBusy={isBusy}
        onConfirm={() => start({ from, id })}
        onCancel={onClose}
        confirmRef={takeFocus}
      >
        {isBusy ? "Starting…" : "Start review"}
      </DialogActions>
    </>
  );
}

/** The button mounts after the dialog has opened, too late for `data-autofocus`. */
function takeFocus(button: HTMLButtonElement | null): void {
  button?.focus();
}

function hasFailedReviewer({ record, request, target }: StoredReview): boolean {
  const isRetriable = !request.demo && request.session?.kind !== "continue";
  if (!record || !isRetriable || target.fingerprint === undefined) return false;
  if ((isPanelRecord(record) && record.adjudicationErrors) || hasFailedVerifier(record))
    return true;

  return record.reviewers.some(
    ({ verdict, verdictSource }) => verdictSource !== "parsed" || verdict === "blocked",
  );
}

function PreflightSummary({ preflight }: { preflight: Preflight }): ReactNode {
  const { cwd, target, reviewers, budget, kept, demo, hasPipedText } = preflight;
  if (demo) return <p>{DEMO_NOTICE}</p>;

  const cost = budget.maxCostUsd && `, ${formatCost(budget.maxCostUsd)} in all`;
  const rows: Record<string, (string | false | undefined)[]> = {
    Folder: [cwd],
    Target: [
      target.change && describeChange(target.change),
      ...target.paths,
      hasPipedText && "The text that was piped in",
    ],
    Instructions: [target.instructions],
    Reviewers: reviewers.map(({ id, model = "Pi's default model" }) =>
      kept.includes(id) ? `${id}: keeps its stored report` : `${id}: ${model}`,
    ),
    Budget: [`${formatDuration(budget.timeMs)} for each reviewer${cost ?? ""}`],
  };

  return (
    <dl className="grid grid-cols-[max-content_1fr] gap-x-4 gap-y-1.5">
      {Object.entries(rows).map(([name, lines]) => {
        const text = lines.filter(Boolean).join("\n");
        if (!text) return null;

        return (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className={`whitespace-pre-line ${name === "Instructions" ? "line-clamp-4" : ""}`}>
              {text}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function describeChange(change: GitChange): string {
  if (change.kind === "uncommitted") return "Uncommitted changes, as they are now";
  if (change.kind === "staged") return "Staged changes, as they are now";
  if (change.kind === "commit") return `Commit ${change.rev}`;

  const { ref, head, pullRequest } = change;
  if (pullRequest) return `Pull request ${nameOfPullRequest(pullRequest)}`;
  return `Changes ${head ? `of ${head} ` : ""}against ${ref}, as they are now`;
}
