// Comments that say `pi-review dismiss <reason>`, and whether each counts.

import { clip, oneLine } from "#server/report/wording.ts";
import type { DismissedFinding } from "#server/schema/memory.ts";
import { MAX_REASON_LENGTH } from "#server/schema/triage.ts";
import { POLICY_FILE } from "#server/schema/vocabulary.ts";
import { maskSecrets } from "#server/secrets/mask.ts";
import type { Account, Forge, Post } from "./forge.ts";
import {
  fromMemo,
  isSummary,
  keysOf,
  type Memo,
  memosIn,
  nameOfMemo,
  withoutMemos,
} from "./markers.ts";

export interface Reply {
  post: Post;
  reason: string;
  /** Our post that holds the finding, and the finding's memo in it, as far as they are found. */
  about?: Post;
  memo?: Memo;
}

/** It must begin the comment, so a quotation of it does nothing. */
const COMMAND = /^\s*`?pi-review[ \t]+dismiss(?=[\s:`]|$):?(.*)/is;
const NEXT_COMMAND = /\n(?=[ \t]*`?pi-review[ \t]+dismiss\b)/i;
const NAME = /^([\da-f]{12})\b:?\s*/;
/** As in `--undo`, or `F2 --reason`, which may be meant for another finding. */
const COMMAND_LINE = /^(--\w|([\da-f]+:)?[CF]\d+\b)/i;
const PLACEHOLDER = /^<reason>.*/i;

export function isCommand({ body }: Post): boolean {
  return COMMAND.test(body);
}

/** Whoever wrote them. One is in a finding's thread, or names a finding of the summary. */
export function findReplies(posts: Post[]): Reply[] {
  const byId = new Map(posts.map((post) => [post.id, post]));
  const named = posts
    .filter(({ body }) => isSummary(body))
    .flatMap((about) => memosIn(about.body).map((memo) => ({ about, memo })));

  function toReply(post: Post, command: string): Reply {
    // What follows a code span is talk about the command, as in "`pi-review dismiss` is wrong here".
    const typed = /^\s*`([^`]*)`/.exec(command)?.[1] ?? command;
    const words = oneLine(COMMAND.exec(typed)?.[1] ?? "");
    const name = NAME.exec(words)?.[1];
    const reason = words.replace(NAME, "").replace(PLACEHOLDER, "");
    if (name) return { post, reason, ...named.find(({ memo }) => nameOfMemo(memo) === name) };

    const about = byId.get(post.replyTo ?? "");
    return about && keysOf(about.body)
      ? { post, reason, about, memo: memosIn(about.body)[0] }
      : { post, reason };
  }

  return posts.filter(isCommand).flatMap((post) =>
    post.body
      .trim()
      .split(NEXT_COMMAND)
      .map((command) => toReply(post, command)),
  );
}

/** Posting again makes us a post's last editor, which must not make another's memo pass for ours. */
export async function withoutEditedMemos(posts: Post[], forge: Forge): Promise<Post[]> {
  const edited = new Set<Post>();
  for (const post of new Set(findReplies(posts).map(({ about }) => about))) {
    if (post?.isOwn && (await forge.findEditor(post))) edited.add(post);
  }
  return posts.map((post) =>
    edited.has(post) ? { ...post, body: withoutMemos(post.body) } : post,
  );
}

/** Each reply that does not count gets a warning that says why. */
export async function readDismissals(
  posts: Post[],
  { forge, authorMayDismiss }: { forge: Forge; authorMayDismiss: boolean },
): Promise<{ dismissals: DismissedFinding[]; warnings: string[] }> {
  const { author } = await forge.readPullRequest();
  const answers = new Map<string, Promise<boolean>>();
  const mayWrite = (account: Account): Promise<boolean> => {
    const answer = answers.get(account.name) ?? forge.mayWrite(account);
    answers.set(account.name, answer);
    return answer;
  };
  const isBarred = (name: string | undefined): boolean =>
    !authorMayDismiss && name?.toLowerCase() === author?.name.toLowerCase();

  /** Another account may have posted the review, as when a developer runs what CI ran. */
  async function isGenuine({ isOwn, author }: Post): Promise<boolean> {
    return (
      isOwn ||
      (author !== undefined &&
        (author.isBot || (!isBarred(author.name) && (await mayWrite(author)))))
    );
  }

  async function objectionTo({ post, reason, about, memo }: Reply): Promise<string | undefined> {
    if (!about || !(await isGenuine(about)))
      return "it must be under a finding of ours, or name one that the summary names";
    if (!/\p{L}/u.test(reason)) return "it gives no reason";
    if (COMMAND_LINE.test(reason)) return "it takes a reason in words, and no flag or finding's id";
    if (!post.author || post.author.isBot) return "it is not a person's";
    if (!(await mayWrite(post.author)))
      return "the API does not say that they may write to the repository";
    if (isBarred(post.author.name)) {
      return `they opened ${forge.label}, and ${POLICY_FILE} does not set "authorMayDismiss"`;
    }
    if (!memo || !fromMemo(memo))
      return "that comment does not record its finding; reply under the next one";

    const editor = (await forge.findEditor(post)) ?? (await forge.findEditor(about));
    return editor && `${editor} has edited it, or the finding above it`;
  }

  const dismissals: DismissedFinding[] = [];
  const warnings = new Set<string>();
  for (const reply of findReplies(posts)) {
    const by = reply.post.author?.name ?? "a deleted account";
    const objection = await objectionTo(reply);
    const finding = objection ? undefined : fromMemo(reply.memo ?? "");

    const reason = clip(maskSecrets(reply.reason), MAX_REASON_LENGTH);
    if (finding) dismissals.push({ ...finding, dismissal: { reason, by, shared: true } });
    else warnings.add(`a dismissal by ${by} does not count: ${objection}`);
  }
  return { dismissals, warnings: [...warnings] };
}
