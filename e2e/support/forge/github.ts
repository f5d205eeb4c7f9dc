// The routes of GitHub's API that are used, as its OpenAPI description gives them.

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
} from "./hosted.ts";

export const PULL_URL = "https://github.com/acme/shop/pull/7";

const MAX_BODY_LENGTH = 65_536;
const NOT_FOUND = failure(404, "Not Found");

export async function startGitHub(sandbox: Sandbox): Promise<Hosted> {
  const hosted = await host(sandbox, { project: "acme/shop", headRef: "refs/pull/7/head", answer });
  Object.assign(sandbox.env, { GITHUB_API_URL: hosted.apiUrl, GITHUB_TOKEN: TOKEN });
  return Object.assign(hosted, { url: PULL_URL });
}

function answer(request: Request, hosted: Hosted): Answer {
  const token = request.headers.authorization?.replace(/^(token|bearer) /i, "");
  if (!token) return NOT_FOUND;
  if (token !== TOKEN) return failure(401, "Bad credentials");

  return request.method === "GET" ? read(request, hosted) : write(request, hosted);
}

function read({ url }: Request, hosted: Hosted): Answer {
  const path = url.pathname.replace("/repos/acme/shop/", "");
  const found = (body: unknown): Answer => (body ? { status: 200, body } : NOT_FOUND);
  const posts = (list: Post[]) => page(list.map(toAnswer), url, 30);

  const [, login] = /^collaborators\/(.+)\/permission$/.exec(path) ?? [];
  const user = Object.values(USERS).find((one) => one.login === login);
  if (user) return found({ permission: "mayWrite" in user ? "write" : "read" });

  const [, number] = /^issues\/(\d+)$/.exec(path) ?? [];
  const issue = hosted.issues[Number(number)];
  if (issue) return found({ ...issue, number: Number(number) });

  switch (path) {
    case "/user":
      return hosted.viewer.type === "Bot"
        ? failure(403, "Resource not accessible by integration")
        : found(hosted.viewer);
    case "pulls":
      return found(
        url.searchParams.get("head") === "acme:feature"
          ? [{ number: 7, base: { ref: hosted.baseBranch } }]
          : [],
      );
    case "pulls/7": {
      const sides = {
        base: { sha: hosted.base, ref: hosted.baseBranch },
        head: { sha: hosted.head, ref: "feature" },
      };
      return found({ ...hosted.pull, ...sides, user: USERS.author, number: 7, html_url: PULL_URL });
    }
    case "pulls/7/files":
      return page(
        hosted.changedFiles().map(({ path, patch }) => ({ filename: path, patch })),
        url,
        30,
      );
    case "pulls/7/reviews":
      return posts(hosted.reviews);
    case "pulls/7/comments":
      return posts(hosted.comments);
    case "issues/7/comments":
      return posts(hosted.notes);
    default:
      return NOT_FOUND;
  }
}

function write({ method, url, sent }: Request, hosted: Hosted): Answer {
  const {
    comments = [],
    variables,
    ...fields
  } = sent as Partial<Post> & { comments?: Post[]; variables?: { id: string } };
  if ([fields, ...comments].some(({ body = "" }) => body.length > MAX_BODY_LENGTH))
    return failure(422, "Body is too long");

  const id = url.pathname.split("/").at(-1);
  const edit = (list: Post[]): Answer => {
    const post = hosted.edit(list, id, fields.body);
    return post ? { status: 200, body: toAnswer(post) } : NOT_FOUND;
  };

  switch (
    `${method} ${url.pathname.replace("/repos/acme/shop/pulls/", "").replace(/\d+$/, "id")}`
  ) {
    case "POST /graphql": {
      const post = [...hosted.reviews, ...hosted.comments, ...hosted.notes].find(
        (one) => `N${one.id}` === variables?.id,
      );
      return { status: 200, body: { data: { node: { editor: post?.editor ?? null } } } };
    }
    case "POST 7/reviews":
      if (!comments.every((one) => isInDiff(one, hosted)))
        return failure(422, "Line could not be resolved");
      for (const comment of comments) hosted.store(hosted.comments, comment);
      return { status: 200, body: toAnswer(hosted.store(hosted.reviews, fields)) };
    case "POST 7/comments":
      if (!isInDiff(fields, hosted) || fields.commit_id !== hosted.head)
        return failure(422, "Validation Failed");
      return { status: 201, body: toAnswer(hosted.store(hosted.comments, fields)) };
    case "PUT 7/reviews/id":
      return edit(hosted.reviews);
    case "PATCH comments/id":
      return edit(hosted.comments);
    default:
      return NOT_FOUND;
  }
}

function toAnswer({ editor, ...post }: Post): object {
  const at = (seconds: number) => new Date(1.8e12 + 1000 * seconds).toISOString();
  return {
    ...post,
    node_id: `N${post.id}`,
    created_at: at(post.id),
    updated_at: at(post.id + (editor ? 1 : 0)),
  };
}

function isInDiff(
  { path, line = 0, start_line = line, side }: Partial<Post>,
  hosted: Hosted,
): boolean {
  const { patch = "" } = hosted.changedFiles().find((file) => file.path === path) ?? {};
  const header = side === "LEFT" ? /^@@ -(\d+),?(\d*)/gm : /^@@ \S+ \+(\d+),?(\d*)/gm;

  return [...patch.matchAll(header)].some(
    ([, start, count]) => start_line >= +`${start}` && line < +`${start}` + +(count || 1),
  );
}
