import {
  Clock,
  GitCommitHorizontal,
  GitPullRequest,
  Hash,
  Repeat,
  RotateCcw,
  ScanSearch,
  Users,
} from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { DemoNotice } from "#app/_components/banner.tsx";
import { MetaItem, TargetMeta } from "#app/_components/meta-item.tsx";
import { RelativeTime } from "#app/_components/time.tsx";
import { countOf, nameOfPullRequest, sentence, shortId } from "#server/report/wording.ts";
import type { HistoryEntry, StoredReview } from "#server/schema/history.ts";
import { retryOf } from "#server/schema/job.ts";
import { Downloads } from "./downloads.tsx";
import { Post, PostedLink } from "./post.tsx";
import { RunAgain } from "./run-again.tsx";

interface Props {
  id: string;
  /** Absent until the target is frozen. */
  review?: StoredReview;
  rounds?: HistoryEntry[];
}

export function ReviewHeader({ id, review, rounds = [] }: Props): ReactNode {
  if (!review) return <h1 className="font-semibold text-xl">Review {shortId(id)}</h1>;

  const { target, request, record } = review;
  const retried = record?.retryOf ?? retryOf(request.job);
  const { instructions } = request.target;
  const reviewers = countOf(request.reviewers.length, "reviewer");

  return (
    <div className="space-y-1.5">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <h1 className="min-w-0 flex-1 basis-64 font-semibold text-xl">{target.label}</h1>
        {record && (
          <div className="flex flex-wrap gap-2">
            <Downloads record={record} />
            <Post record={record} />
            <RunAgain review={review} />
          </div>
        )}
      </div>
      <div className="flex flex-wrap gap-x-4 gap-y-0.5 text-muted">
        <TargetMeta target={target} />
        {target.pullRequest && (
          <MetaItem icon={GitPullRequest} name="Pull request">
            <a href={target.pullRequest.url} target="_blank" rel="noreferrer" className="link">
              {nameOfPullRequest(target.pullRequest)}
            </a>
          </MetaItem>
        )}
        {record && request.history && <PostedLink id={id} />}
        {target.headCommit && (
          <MetaItem icon={GitCommitHorizontal} name="Commit">
            {target.headCommit.slice(0, 7)}
          </MetaItem>
        )}
        <MetaItem icon={ScanSearch} name="Mode">
          {request.mode.name}
        </MetaItem>
        <MetaItem icon={Users} name="Panel">
          {request.panelPreset ? `${request.panelPreset}, ${reviewers}` : reviewers}
        </MetaItem>
        <MetaItem icon={Clock} name="Started">
          <RelativeTime at={review.startedAt} />
        </MetaItem>
        <MetaItem icon={Hash} name="Review id">
          {shortId(id)}
        </MetaItem>
        {retried && (
          <MetaItem icon={RotateCcw} name="Retry">
            <Link href={`/reviews/${retried}`} prefetch={false} className="link">
              Retry of {shortId(retried)}
            </Link>
          </MetaItem>
        )}
        <RoundNumber id={id} rounds={rounds} />
      </div>
      {target.incremental && (
        <p className="text-muted">
          {sentence(target.incremental.note)}{" "}
          {target.incremental.buildsOn && (
            <Link
              href={`/reviews/${target.incremental.buildsOn}`}
              prefetch={false}
              className="link"
            >
              Open that review
            </Link>
          )}
        </p>
      )}
      {instructions && !target.label.includes(instructions) && (
        <details>
          <summary className="w-fit cursor-pointer py-0.5 text-muted">Instructions</summary>
          <p className="mt-1 whitespace-pre-wrap border-line border-l-2 pl-3">{instructions}</p>
        </details>
      )}
      {request.evaluation && (
        <p className="text-muted">
          This review of a past commit is left out of History, Insights and memory.{" "}
          <Link
            href={`/evaluations?id=${encodeURIComponent(request.evaluation)}`}
            prefetch={false}
            className="link"
          >
            Open its evaluation
          </Link>
        </p>
      )}
      {request.demo && <DemoNotice className="font-medium" />}
    </div>
  );
}

function RoundNumber({ id, rounds }: { id: string; rounds: HistoryEntry[] }): ReactNode {
  const own = rounds.find((entry) => entry.id === id);
  const latest = rounds.at(-1);
  if (!own || !latest || rounds.length === 1) return null;

  return (
    <MetaItem icon={Repeat} name="Loop">
      Round {own.round} of {latest.round}
      {latest !== own && (
        <Link href={`/reviews/${latest.id}`} prefetch={false} className="link ml-2">
          Go to the latest
        </Link>
      )}
    </MetaItem>
  );
}
