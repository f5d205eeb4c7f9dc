// The routes of GitLab's API that are used, as its reference gives them. The project is in a
// nested group, on a self-managed host.

import { parsePatch } from "diff";
import type { Sandbox } from "../sandbox.ts";
import {
  type Answer,
  failure,
  type Hosted,
  host,
  type Post,
  page,
  type Request,
  TOKEN,
  USERS,
  type User,
} from "./hosted.ts";

export const PROJECT = "acme/web/shop";

const NOT_FOUND = failure(404, "404 Not found");

interface Position {
  base_sha: string;
  start_sha: string;
  head_sha: string;
  position_type: string;
  old_path?: string;
  new_path?: string;
  old_line?: number;
  new_line?: number;
}

export async function startGitLab(sandbox: Sandbox): Promise<Hosted> {
  const hosted = await host(sandbox, {
    project: PROJECT,
    headRef: "refs/merge-requests/7/head",
    answer,
  });
  Object.assign(sandbox.env, {
    GITLAB_HOST: hosted.apiUrl,
    GITLAB_TOKEN: TOKEN,
    GITLAB_REPO: PROJECT,
  });
  return Object.assign(hosted, { url: `${hosted.apiUrl}/${PROJECT}/-/merge_requests/7` });
}

function answer(request: Request, hosted: Hosted): Answer {
  const token = request.headers["private-token"];
  if (!token) return failure(404, "404 Project Not Found");
  if (token !== TOKEN)
    return {
      status: 401,
      body: { error: "invalid_token", error_description: "Token is expired." },
    };

  const path = request.url.pathname.replace(`/api/v4/projects/${encodeURIComponent(PROJECT)}/`, "");
  return request.method === "GET" ? read(path, request.url, hosted) : write(path, request, hosted);
}

function read(path: string, url: URL, hosted: Hosted): Answer {
  const found = (body: unknown): Answer => ({ status: 200, body });

  const member = Object.values<User>(USERS).find(({ id }) => path === `members/all/${id}`);
  if (member && member !== USERS.outsider)
    return found({
      ...toAccount(member),
      state: "active",
      access_level: member.mayWrite ? 30 : 20,
    });

  switch (path) {
    case "/api/v4/user":
      return found({ ...toAccount(hosted.viewer), bot: hosted.viewer.type === "Bot" });
    case "merge_requests":
      return found(
        url.searchParams.get("source_branch") === "feature"
          ? [
              { project_id: 1, source_project_id: 2, target_branch: "of-a-fork" },
              { project_id: 1, source_project_id: 1, target_branch: hosted.baseBranch },
            ]
          : [],
      );
    case "merge_requests/7": {
      const { pull, head } = hosted;
      const branches = { source_branch: "feature", target_branch: "main" };
      const words = { title: pull.title, description: pull.body, author: toAccount(USERS.author) };
      return found({
        iid: 7,
        project_id: 1,
        ...words,
        ...branches,
        sha: head,
        diff_refs: refsOf(hosted),
      });
    }
    case "merge_requests/7/diffs":
      return page(
        hosted
          .changedFiles()
          .map(({ path, patch }) => ({ old_path: path, new_path: path, diff: `${patch}\n` })),
        url,
        20,
      );
    case "merge_requests/7/closes_issues": {
      const closed = Object.entries(hosted.issues).filter(([iid]) =>
        hosted.pull.body?.includes(`Closes #${iid}`),
      );
      return page(
        closed.map(([iid, { title, body }]) => ({
          iid: +iid,
          project_id: 1,
          title,
          description: body,
        })),
        url,
        20,
      );
    }
    case "merge_requests/7/discussions": {
      const posts = [...hosted.reviews, ...hosted.comments, ...hosted.notes].sort(
        (a, b) => a.id - b.id,
      );
      const threads = [...Map.groupBy(posts, (post) => post.in_reply_to_id ?? post.id).values()];
      const system = {
        id: "s",
        notes: [{ id: 0, system: true, body: "added 1 commit", author: toAccount(USERS.author) }],
      };
      return page([system, ...threads.map(toDiscussion)], url, 20);
    }
    default:
      return NOT_FOUND;
  }
}

function write(path: string, { method, sent }: Request, hosted: Hosted): Answer {
  const { body = "", position } = sent as { body?: string; position?: Position };
  if (/^\/merge\b/im.test(body)) return failure(500, "A quick action ran");

  const [, thread, id] = /(?:discussions\/d(\d+)\/)?notes\/(\d+)$/.exec(path) ?? [];
  if (method === "PUT" && (thread ?? id) === id) {
    const post = hosted.edit(thread ? hosted.comments : hosted.reviews, id, body);
    return post ? { status: 200, body: toNote(post) } : NOT_FOUND;
  }

  if (method === "POST" && path === "merge_requests/7/notes") {
    return { status: 201, body: toNote(hosted.store(hosted.reviews, { body })) };
  }
  if (method !== "POST" || path !== "merge_requests/7/discussions" || !position) return NOT_FOUND;
  if (!isInDiff(position, hosted))
    return failure(400, { base: ['Note {:line_code=>["must be a valid line code"]}'] });

  const { new_path, new_line, old_line, head_sha } = position;
  const place = {
    path: new_path,
    line: new_line ?? old_line,
    side: new_line ? "RIGHT" : "LEFT",
    commit_id: head_sha,
  };
  return { status: 201, body: toDiscussion([hosted.store(hosted.comments, { ...place, body })]) };
}

function refsOf({ author, base, head }: Hosted) {
  return { base_sha: author.git("merge-base", base, head), start_sha: base, head_sha: head };
}

/** An added line has only a new number, a removed one only an old, and an unchanged one both. */
function isInDiff(position: Position, hosted: Hosted): boolean {
  const { patch = "" } =
    hosted
      .changedFiles()
      .find(({ path }) => path === position.new_path && path === position.old_path) ?? {};
  const hasRefs = Object.entries(refsOf(hosted)).every(
    ([key, sha]) => position[key as keyof Position] === sha,
  );

  const lines = parsePatch(`${patch}\n`)[0]?.hunks.flatMap(({ oldStart, newStart, lines }) =>
    lines.map(
      ([sign]) =>
        `${sign === "+" ? undefined : oldStart++} ${sign === "-" ? undefined : newStart++}`,
    ),
  );
  return (
    hasRefs &&
    position.position_type === "text" &&
    Boolean(lines?.includes(`${position.old_line} ${position.new_line}`))
  );
}

function toDiscussion(posts: Post[]): object {
  return { id: `d${posts[0]?.id}`, individual_note: !posts[0]?.path, notes: posts.map(toNote) };
}

function toNote({ id, body, user, path, line, side, commit_id, internal = false }: Post): object {
  const lines =
    side === "LEFT" ? { old_line: line, new_line: null } : { old_line: null, new_line: line };
  const position = path && { head_sha: commit_id, old_path: path, new_path: path, ...lines };

  return {
    id,
    body,
    author: toAccount(user),
    system: false,
    internal,
    created_at: new Date(1.8e12 + 1000 * id),
    position,
  };
}

function toAccount({ id, login }: User): object {
  return { id, username: login };
}
