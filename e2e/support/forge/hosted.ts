// One pull request, number 7, on a forge on loopback: a bare repository as the remote, and what
// people have written. `github.ts` and `gitlab.ts` each put their API in front of it.

import { createServer, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { Files, Repository } from "../folder.ts";
import { closeServer, listenOnLoopback } from "../loopback.ts";
import type { Sandbox } from "../sandbox.ts";

export const TOKEN = "loopback-token-7c1e";

export interface User {
  id: number;
  login: string;
  type: "User" | "Bot";
  mayWrite?: true;
}

export const USERS = {
  maintainer: { id: 1, login: "maintainer", type: "User", mayWrite: true },
  author: { id: 2, login: "author", type: "User", mayWrite: true },
  reader: { id: 3, login: "reader", type: "User" },
  outsider: { id: 4, login: "outsider", type: "User" },
  bot: { id: 5, login: "project_1_bot_ci", type: "Bot" },
} satisfies Record<string, User>;

/** In the fields of GitHub's API. */
export interface Post {
  id: number;
  body: string;
  user: User;
  in_reply_to_id?: number;
  path?: string;
  line?: number;
  start_line?: number;
  side?: string;
  commit_id?: string;
  event?: string;
  /** Who last edited it. */
  editor?: User;
  internal?: true;
}

export interface Answer {
  status: number;
  /** A buffer is sent as it is. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface Request {
  method: string;
  url: URL;
  headers: IncomingMessage["headers"];
  sent: Record<string, unknown>;
}

export interface Hosted {
  apiUrl: string;
  /** The pull request's page. */
  url: string;
  remote: string;
  /** The author's clone, on the pull request's branch. */
  author: Repository;
  base: string;
  head: string;
  /** Adds a commit to the pull request, and returns its hash. */
  push(files: Files): string;
  pull: { title: string; body: string | null };
  baseBranch: string;
  issues: Record<number, { title: string; body: string }>;
  /** Whose token `TOKEN` is. */
  viewer: User;
  /** What was posted through the API, other than on the diff. */
  reviews: Post[];
  /** On the diff, with their replies. */
  comments: Post[];
  /** People's comments in the conversation. */
  notes: Post[];
  /** Writes a comment as a person would, in the thread of `under` if that is given. */
  say(user: User, body: string, under?: Post): Post;
  store(list: Post[], fields: Partial<Post>): Post;
  edit(list: Post[], id: unknown, body: unknown): Post | undefined;
  changedFiles(): { path: string; patch: string }[];
  /** Each as `METHOD path`. */
  requests: string[];
  /** Answers in place of the API whenever it returns something. It may call `answer` first. */
  intercept?(request: string, given: { url: URL; answer(): Answer }): Answer | undefined;
  close(): Promise<void>;
}

interface Api {
  project: string;
  headRef: string;
  answer(request: Request, hosted: Hosted): Answer;
}

/** Makes the sandbox's `main` the base of the pull request. */
export async function host(sandbox: Sandbox, api: Api): Promise<Hosted> {
  const remote = join(sandbox.root.path, `${api.project}.git`);
  sandbox.repo.git("clone", "--quiet", "--bare", ".", remote);
  sandbox.repo.git("remote", "add", "origin", remote);

  const author = sandbox.createRepository("author");
  author.git("pull", "--quiet", remote, "main");
  const base = author.git("rev-parse", "HEAD");
  let lastId = 0;

  const server = createServer(async (incoming, response) => {
    const { method = "GET", headers } = incoming;
    const url = new URL(incoming.url ?? "", hosted.apiUrl);
    const sent = (method === "GET" ? {} : await json(incoming)) as Request["sent"];
    const name = `${method} ${url.pathname}`;
    hosted.requests.push(name);

    const usual = () => api.answer({ method, url, headers, sent }, hosted);
    const answer = hosted.intercept?.(name, { url, answer: usual }) ?? usual();
    response.writeHead(answer.status, {
      "content-type": "application/json; charset=utf-8",
      ...answer.headers,
    });
    response.end(Buffer.isBuffer(answer.body) ? answer.body : JSON.stringify(answer.body));
  });

  const hosted: Hosted = {
    apiUrl: await listenOnLoopback(server),
    url: "",
    remote,
    author,
    base,
    head: base,
    baseBranch: "main",
    pull: { title: "Apply discounts", body: "Customers asked for this." },
    issues: {},
    viewer: USERS.maintainer,
    reviews: [],
    comments: [],
    notes: [],
    requests: [],
    push(files) {
      hosted.head = author.commit("Change the price", files);
      author.git("push", "--quiet", "--force", remote, `HEAD:${api.headRef}`);
      return hosted.head;
    },
    say: (user, body, under) =>
      hosted.store(under ? hosted.comments : hosted.notes, {
        ...under,
        user,
        body,
        in_reply_to_id: under?.id,
      }),
    store(list, fields) {
      const post = { body: "", user: hosted.viewer, ...fields, id: ++lastId };
      list.push(post);
      return post;
    },
    edit(list, id, body) {
      const post = list.find((one) => `${one.id}` === id && one.user === hosted.viewer);
      return post && Object.assign(post, { body, editor: hosted.viewer });
    },
    changedFiles() {
      const diff = (...args: string[]) =>
        author.git("diff", `${hosted.base}...${hosted.head}`, ...args);
      const paths = diff("--name-only", "-z").split("\0").filter(Boolean);
      return paths.map((path) => ({ path, patch: diff("--", path).replace(/^.*?(?=^@@)/ms, "") }));
    },
    close: () => closeServer(server),
  };
  return hosted;
}

export function failure(status: number, message: unknown, headers?: Answer["headers"]): Answer {
  return { status, body: { message }, headers };
}

/** Both forges link to the next page, and give at most 100 items on one. */
export function page(items: unknown[], url: URL, usualSize: number): Answer {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? usualSize), 100);
  const number = Number(url.searchParams.get("page") ?? 1);
  url.searchParams.set("page", `${number + 1}`);

  return {
    status: 200,
    body: items.slice((number - 1) * size, number * size),
    headers: items.length > number * size ? { link: `<${url}>; rel="next"` } : undefined,
  };
}
