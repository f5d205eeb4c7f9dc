// What has been said on a pull request: text for reviewers to read, open findings, and dismissals.

import { findRepository } from "#server/pipeline/target/git/repository.ts";
import { clip, countOf } from "#server/report/wording.ts";
import type { DismissedFinding } from "#server/schema/memory.ts";
import { maskSecrets } from "#server/secrets/mask.ts";
import { onStatus } from "./failure.ts";
import type { Issue, Post } from "./forge.ts";
import { headerOf, type OpenList } from "./markers.ts";
import { openForge } from "./open.ts";
import { postedOpenList } from "./posted-findings.ts";
import { isCommand, readDismissals } from "./replies.ts";

export interface Discussion {
  /** Untrusted. Empty if nobody has said anything. */
  text: string;
  dismissals: DismissedFinding[];
  open: OpenList;
  warnings: string[];
}

const MOST_ISSUES = 3;
/** In characters. */
const LONGEST = { issue: 3000, comment: 1500, all: 16_000 };

export async function readDiscussion(
  url: string,
  options: {
    cwd: string;
    env: NodeJS.ProcessEnv;
    authorMayDismiss: boolean;
    withMemory: boolean;
  },
): Promise<Discussion> {
  const { cwd, env, authorMayDismiss, withMemory } = options;
  const repository = await findRepository(cwd, env, undefined).catch(() => undefined);
  const forge = await openForge(url, { repository, env });

  // GitLab shows no discussion without a token.
  const posts = await forge.readPosts().catch(onStatus([401, 403, 404], undefined));
  if (!posts) {
    const warning = `the comments on ${forge.label} cannot be read without a token that has access, so posted findings and replies to them are ignored`;
    return { text: "", dismissals: [], open: postedOpenList([]), warnings: [warning] };
  }

  const text = describe(await forge.readIssues(MOST_ISSUES), posts);
  const remembered = withMemory ? posts : [];
  return {
    text,
    open: postedOpenList(remembered),
    ...(await readDismissals(remembered, { forge, authorMayDismiss })),
  };
}

function describe(issues: Issue[], posts: Post[]): string {
  const brief = (text: string, length: number): string =>
    clip(maskSecrets(text.replaceAll("\r\n", "\n")).trim(), length);
  const blocks = issues.map(({ number, title, body }) =>
    brief(`Issue #${number}: ${title}\n\n${body}`, LONGEST.issue),
  );

  const comments = peoplesComments(posts).map(({ author, path, lines, body }) => {
    const place = path ? ` on ${path}${lines ? `:${lines.last}` : ""}` : "";
    return brief(
      `Comment by ${author?.name ?? "a deleted account"}${place}:\n${body}`,
      LONGEST.comment,
    );
  });

  // The newest are kept.
  let room = LONGEST.all - blocks.join("\n\n").length;
  const from =
    comments.findLastIndex(({ length }) => {
      room -= length + 2;
      return room < 0;
    }) + 1;

  const omitted = from > 0 ? [`(Left out: ${countOf(from, "earlier comment")}.)`] : [];
  return [...blocks, ...omitted, ...comments.slice(from)].join("\n\n");
}

/**
 * Oldest first. Reviewers must not learn of earlier findings, so our posts are left out, and so are
 * the threads under them and quotations. Internal notes could come back in a public finding.
 */
function peoplesComments(posts: Post[]): Post[] {
  const ours = new Set(posts.flatMap(({ id, body }) => (headerOf(body) ? id : [])));

  return posts
    .filter((post) => !ours.has(post.replyTo ?? post.id) && !ours.has(post.id) && !isCommand(post))
    .filter(({ author, isInternal }) => !author?.isBot && !isInternal)
    .map((post) => ({ ...post, body: post.body.replace(/^[ \t]*>.*\n?/gm, "").trim() }))
    .filter(({ body }) => body)
    .sort((a, b) => a.at - b.at);
}
