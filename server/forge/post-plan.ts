// Decides what posting a review changes on its pull request. Nothing here sends anything.

import { fingerprintsOf } from "#server/pipeline/memory/fingerprint.ts";
import { findingsOf, gaveResult, isAdvisory, type Listed } from "#server/report/findings.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import type { Triage } from "#server/schema/triage.ts";
import { placeComment } from "./comment-position.ts";
import type { ChangedFile, Forge, Lines, NewComment, Post } from "./forge.ts";
import {
  commentHeader,
  type FindingKeys,
  fromMemo,
  isSummary,
  keysOf,
  memosIn,
  toMemo,
} from "./markers.ts";
import { openListAfter } from "./posted-findings.ts";
import { findReplies } from "./replies.ts";
import { type BodyContent, commentBody, isRetired, retiredBody } from "./review-text.ts";

export interface PlannedComment extends NewComment {
  finding: Listed;
  /** The comment that it replaces. */
  earlier?: Post;
}

export interface PostPlan extends BodyContent {
  /** The summary that this account posted before. */
  earlier?: Post;
  comments: PlannedComment[];
  /** Earlier comments whose findings no longer count, each with its new body. */
  retired: { post: Post; body: string }[];
}

/** What the pull request holds now. */
export interface PullRequestState extends Pick<Forge, "suggestionLabel"> {
  files: ChangedFile[];
  posts: Post[];
  /** False for a review of only its later commits. */
  startsAtBase: boolean;
}

interface OwnComment extends Post {
  path: string;
  keys: FindingKeys;
  /** Someone has replied to dismiss it. Its finding must stay the one that they read. */
  isAnswered: boolean;
}

export function planPost(
  record: ReviewRecord,
  triage: Record<string, Triage>,
  state: PullRequestState,
): PostPlan {
  const findings = findingsOf(record).map((finding) => {
    const { state, reason } = triage[finding.id] ?? {};
    return state === "dismissed"
      ? { ...finding, dismissal: { ...finding.dismissal, reason } }
      : finding;
  });

  const replies = findReplies(state.posts);
  const summary = state.posts.findLast(({ isOwn, body }) => isOwn && isSummary(body));
  const own = state.posts.flatMap((post): OwnComment[] => {
    const keys = post.isOwn && keysOf(post.body);
    const isAnswered = replies.some(({ about }) => about === post);
    return keys ? [{ ...post, path: post.path ?? "", keys, isAnswered }] : [];
  });

  const keys = keysFor(findings);
  const earlier = matchComments(keys, own);

  const comments = [...keys].flatMap(([finding, keys]) => {
    const counts = !finding.dismissal && !finding.preExisting && !isAdvisory(finding);
    const placement = counts ? placeComment(finding, state.files) : undefined;
    if (!placement) return [];

    // Editing a comment does not move it.
    const comment = earlier.get(finding);
    const { path, lines } = comment ?? placement;
    // A finding that is only carried over may have lost its suggestion, and some of its words.
    if (finding.carriedFrom && comment && !isRetired(comment.body)) {
      return { finding, placement, body: comment.body, earlier: comment };
    }

    const cited =
      path === finding.path && lines?.side === "new" && replaceableLines(finding, record);
    const label = cited ? state.suggestionLabel(lines, cited) : undefined;

    const memo = comment?.isAnswered ? memosIn(comment.body)[0] : toMemo(finding, record);
    const body = commentBody(finding, {
      header: commentHeader(keys, memo),
      label,
      canDismiss: Boolean(memo),
    });
    return { finding, placement, body, earlier: comment };
  });

  const findingOf = new Map([...earlier].map(([finding, comment]) => [comment, finding]));
  const wasChecked = checkedFiles(record, state.files, state.startsAtBase);
  const retired: PostPlan["retired"] = [];
  const unchecked: OwnComment[] = [];

  for (const post of own) {
    const finding = findingOf.get(post);

    if (finding ? finding.dismissal && gaveResult(record) : wasChecked(post.path)) {
      const body = retiredBody(post.body, finding);
      if (body !== post.body) retired.push({ post, body });
    } else if (!finding && !isRetired(post.body)) {
      unchecked.push(post);
    }
  }

  const namedMemos = replies.flatMap(({ about, memo }) => (about === summary && memo) || []);
  const open = openListAfter(record, state.posts);
  return { record, findings, earlier: summary, comments, retired, unchecked, namedMemos, open };
}

/** The lines that a suggestion replaces, unless what was reviewed differs from what is committed. */
function replaceableLines(
  { path, location }: Listed,
  { coverage }: ReviewRecord,
): Lines | undefined {
  const entry = coverage.find((one) => one.path === path);
  if (!location || !entry || entry.differs?.includes("committed")) return undefined;

  return { side: "new", first: location.startLine, last: location.endLine ?? location.startLine };
}

/** Whether the review covered a file's whole change, so that an unreported finding there is gone. */
function checkedFiles(
  record: ReviewRecord,
  files: ChangedFile[],
  startsAtBase: boolean,
): (path: string) => boolean {
  if (!gaveResult(record) || !startsAtBase) return () => false;

  const coverage = new Map(record.coverage.map((entry) => [entry.path, entry]));
  const newNames = new Map(files.map((file) => [file.previousPath, file.path]));
  const isWhole = files.every(({ path }) => coverage.has(path));

  return (path) => {
    const entry = coverage.get(path) ?? coverage.get(newNames.get(path) ?? path);
    // A file missing from a review of the whole change is no longer part of the pull request.
    if (!entry) return isWhole;

    // A fix that is only in the work tree has not reached the pull request.
    return entry.state === "reviewed" && !entry.differs?.includes("committed");
  };
}

function keysFor(findings: Listed[]): Map<Listed, FindingKeys> {
  const fingerprints = fingerprintsOf(findings);

  return new Map(
    findings.map((finding) => {
      const fingerprint = fingerprints.get(finding) ?? "";
      // An imported record may hold anything there.
      const identity = /^\w{1,64}$/.exec(finding.identity ?? "")?.[0] ?? fingerprint;
      return [finding, { fingerprint, identity }];
    }),
  );
}

/** Matches one to one: first by identity, which includes the wording, then by fingerprint. */
function matchComments(
  keys: Map<Listed, FindingKeys>,
  comments: OwnComment[],
): Map<Listed, OwnComment> {
  const pairs = new Map<Listed, OwnComment>();
  const free = new Set(comments);

  for (const key of ["identity", "fingerprint"] as const) {
    for (const [finding, own] of keys) {
      const comment = [...free].find(
        (one) => one.keys[key] === own[key] && canHold(one, finding, own),
      );
      if (!comment || pairs.has(finding)) continue;

      pairs.set(finding, comment);
      free.delete(comment);
    }
  }
  return pairs;
}

/** Another defect on the same lines gets a comment of its own, or the reply would dismiss it too. */
function canHold(comment: OwnComment, finding: Listed, keys: FindingKeys): boolean {
  if (!comment.isAnswered || finding.dismissal) return true;

  // With no memo that can be trusted, what the reply was about is not known.
  const answered = fromMemo(memosIn(comment.body)[0] ?? "");
  if (!answered) return false;

  const isSame =
    keys.identity === comment.keys.identity && keys.fingerprint === comment.keys.fingerprint;
  return isSame && finding.priority >= (answered.priority ?? 0);
}
