import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "#app/_api/client.ts";
import { UserErrorNote } from "#app/_components/banner.tsx";
import { Dialog, DialogActions } from "#app/_components/dialog.tsx";
import { MetaItem } from "#app/_components/meta-item.tsx";
import { Prose } from "#app/_components/prose.tsx";
import { RelativeTime } from "#app/_components/time.tsx";
import { resultOf } from "#app/_hooks/use-start-review.ts";
import { countOf, forgeOf, nameOfPullRequest } from "#server/report/wording.ts";
import type { PostPreview } from "#server/schema/posting.ts";
import type { ReviewRecord } from "#server/schema/record.ts";

export function Post({ record }: { record: ReviewRecord }): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  const { pullRequest } = record.target;
  if (!pullRequest) return null;

  return (
    <>
      <button type="button" onClick={() => setOpen(true)} className="button">
        <Send className="icon w-3.5" />
        Post to {forgeOf(pullRequest)}
      </button>
      <Dialog wide open={open} onClose={close} title={`Post to ${nameOfPullRequest(pullRequest)}`}>
        <Confirmation id={record.id} onClose={close} />
      </Dialog>
    </>
  );
}

/** A link to where the review was posted, if it was. */
export function PostedLink({ id }: { id: string }): ReactNode {
  const { data: posted } = useQuery(useTRPC().post.last.queryOptions({ id }));
  if (!posted) return null;

  return (
    <MetaItem icon={Send} name="Post">
      <a href={posted.url} target="_blank" rel="noreferrer" className="link">
        Posted to {forgeOf(posted)}
      </a>{" "}
      <RelativeTime at={posted.at} />
    </MetaItem>
  );
}

function Confirmation({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const { post } = useTRPC();
  const preview = resultOf(
    useQuery(post.preview.queryOptions({ id }, { gcTime: 0, staleTime: "static" })),
  );
  const queryClient = useQueryClient();
  const posting = useMutation(
    post.publish.mutationOptions({
      onSuccess: () => void queryClient.invalidateQueries(post.last.queryFilter({ id })),
    }),
  );
  const { data: posted, userError } = resultOf(posting);

  if (posted) {
    return (
      <p role="status">
        {posted.summary}{" "}
        <a href={posted.url} target="_blank" rel="noreferrer" className="link">
          Open it on {forgeOf(posted)}
        </a>
      </p>
    );
  }
  if (preview.userError) return <UserErrorNote userError={preview.userError} />;
  if (!preview.data) return <p className="text-muted">Reading the pull request…</p>;

  const action = preview.data.updates ? "Update the review" : "Post the review";
  return (
    <>
      <Preview preview={preview.data} />
      {userError && <UserErrorNote userError={userError} />}
      <DialogActions
        isBusy={posting.isPending}
        onConfirm={() => posting.mutate({ id })}
        onCancel={onClose}
      >
        {posting.isPending ? "Posting…" : action}
      </DialogActions>
    </>
  );
}

function Preview({ preview }: { preview: PostPreview }): ReactNode {
  const { body, comments, retired, updates } = preview;

  return (
    <>
      <p className="text-muted">
        {updates ? "This replaces the review that you posted before" : "This becomes one review"},
        with {countOf(comments.length, "inline comment")}.
        {retired > 0 &&
          ` ${countOf(retired, "earlier comment")} will be marked as no longer counting.`}
      </p>
      <section
        aria-label="Preview"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className="max-h-[calc(76vh-11rem)] space-y-2 overflow-y-auto"
      >
        <div className="card p-3">
          <Prose text={body} />
        </div>
        {comments.map(({ place, body, state }, index) => (
          <div key={index} className="card space-y-1 p-3">
            <p className="hint">
              <span className="font-mono">{place}</span>
              {updates && `, ${state}`}
            </p>
            <Prose text={body} />
          </div>
        ))}
      </section>
    </>
  );
}
