import { setTimeout as sleep } from "node:timers/promises";
import onetime from "onetime";
import * as z from "zod";
import { ForgeError, onStatus, parseAnswer, requireToken } from "#server/forge/failure.ts";
import type {
  Account,
  Address,
  ChangedFile,
  Forge,
  Issue,
  Lines,
  NewComment,
  Post,
  PullRequestDetails,
} from "#server/forge/forge.ts";
import { clip, nameOfPullRequest, oneLine, withFullStop } from "#server/report/wording.ts";
import { type RemoteContext, readAddress, remoteOf, repositoriesOf } from "./address.ts";
import {
  accountSchema,
  editorSchema,
  filesSchema,
  issueSchema,
  openPullsSchema,
  type PostAnswer,
  permissionSchema,
  postSchema,
  pullSchema,
} from "./answers.ts";
import { type GitHub, openGitHub } from "./client.ts";
import type { Server } from "./server.ts";

type Context = Server & RemoteContext;

/** GitHub asks clients that make many writes to pause a second between them. */
const WRITES_WITHOUT_PAUSE = 5;
const PAUSE_MS = 1000;
const UNPROCESSABLE = 422;

const CLOSES =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:https?:\/\/[^\s/]+\/)?([\w.-]+\/[\w.-]+)?(?:#|\/issues\/)(\d{1,9})\b/gi;
const EDITOR_QUERY = "query($id: ID!) { node(id: $id) { ... on Comment { editor { login } } } }";

export async function openPullRequest(typed: string, context: Context): Promise<Forge> {
  const address = readAddress(typed, context);
  const github = await openGitHub(context, { env: context.env, label: nameOfPullRequest(address) });
  return new GitHubForge(github, address, context);
}

/** The base branch of a pushed branch's open pull request. */
export async function findBase(
  pushed: { remote: string; branch: string; timeoutMs: number },
  context: Context,
): Promise<string | undefined> {
  const slugs = repositoriesOf(pushed.remote, context);
  if (!slugs) return undefined;

  const { api, terms } = await openGitHub(context, {
    ...pushed,
    env: context.env,
    label: slugs.base,
  });
  const head = `${slugs.head.split("/")[0]}:${pushed.branch}`;
  const { data } = await api.request(`GET /repos/${slugs.base}/pulls`, { head, state: "open" });
  return parseAnswer(openPullsSchema, data, terms)[0]?.base.ref;
}

/** It makes one request at a time, as GitHub asks. A post's id is its path in the repository. */
class GitHubForge implements Forge {
  readonly address: Address;
  readonly label: string;
  readonly #github: GitHub;
  readonly #context: Context;
  readonly #pull: string;
  /** The GraphQL ids of the posts that may have been edited. */
  readonly #edited = new Map<string, string>();
  #writes = 0;

  constructor(github: GitHub, address: Address, context: Context) {
    this.address = address;
    this.label = github.terms.label;
    this.#github = github;
    this.#context = context;
    this.#pull = `pulls/${address.number}`;
  }

  requireToken(): void {
    requireToken(this.#github.terms);
  }

  readonly readPullRequest = onetime(async (): Promise<PullRequestDetails> => {
    const { repository, number } = this.address;
    const { html_url, title, body, user, head, base } = await this.#get(this.#pull, pullSchema);
    const source = remoteOf(repository, this.#context) ?? base.repo?.clone_url ?? "origin";

    return {
      url: html_url ?? `https://${this.#context.host}/${repository}/pull/${number}`,
      title,
      body,
      author: user ?? undefined,
      head: { sha: head.sha, branch: head.ref },
      base: { sha: base.sha, branch: base.ref },
      fetch: { source, ref: `refs/pull/${number}/head` },
    };
  });

  async readFiles(): Promise<ChangedFile[]> {
    const files = await this.#list(`${this.#pull}/files`, filesSchema);
    return files.map(({ filename: path, previous_filename: previousPath, patch }) => ({
      path,
      previousPath,
      patch,
    }));
  }

  async readPosts(): Promise<Post[]> {
    const isOwn = await this.#ownFilter();
    const list = async (path: string, folder = path): Promise<Post[]> =>
      (await this.#list(path, z.array(postSchema)))
        .filter(({ state }) => state !== "PENDING")
        .map((post) => this.#toPost(post, folder, isOwn(post.user)));

    return [
      ...(await list(`${this.#pull}/reviews`)),
      ...(await list(`${this.#pull}/comments`, "pulls/comments")),
      ...(await list(`issues/${this.address.number}/comments`, "issues/comments").catch(
        onStatus([403, 404], []),
      )),
    ];
  }

  async readIssues(most: number): Promise<Issue[]> {
    const own = this.address.repository.toLowerCase();
    const { body } = await this.readPullRequest();
    const numbers = [...body.matchAll(CLOSES)].flatMap(([, repository = own, number]) =>
      repository.toLowerCase() === own ? Number(number) : [],
    );

    const issues: Issue[] = [];
    for (const number of [...new Set(numbers)].slice(0, most)) {
      const issue = await this.#get(`issues/${number}`, issueSchema).catch(
        onStatus([403, 404, 410], undefined),
      );
      // An issue that was transferred redirects to its new repository.
      const isElsewhere = issue?.repository_url?.toLowerCase().endsWith(`/${own}`) === false;
      if (issue && !isElsewhere) issues.push(issue);
    }
    return issues;
  }

  async mayWrite({ name }: Account): Promise<boolean> {
    const path = `collaborators/${encodeURIComponent(name)}/permission`;
    const answer = await this.#get(path, permissionSchema).catch(onStatus([403, 404], undefined));
    return answer?.permission === "admin" || answer?.permission === "write";
  }

  /** Whoever may write to a repository may edit anyone's comment, and only GraphQL tells who did. */
  async findEditor(post: Post): Promise<string | undefined> {
    const id = this.#edited.get(post.id);
    if (!id) return undefined;

    const { api, terms } = this.#github;
    const url = this.#context.apiUrl.href.replace(/(\/v3)?\/*$/, "/graphql");
    const answer = await api
      .request({ method: "POST", url, query: EDITOR_QUERY, variables: { id } })
      .catch(onStatus([404], undefined));

    const { data, errors } = parseAnswer(editorSchema, answer?.data ?? {}, terms);
    if (errors?.[0]) {
      throw new ForgeError(
        `GitHub does not say who edited a comment on ${this.label}: ${withFullStop(clip(oneLine(errors[0].message), 300))}`,
        "Try again later.",
        "unreadable",
      );
    }

    const editor = data?.node?.editor?.login;
    // GraphQL names an app without the suffix that REST gives it.
    return editor === post.author?.name.replace(/\[bot\]$/, "") ? undefined : editor;
  }

  /** One line that GitHub does not accept fails the whole review, and it does not say which. */
  addReview(body: string, comments: NewComment[]): Promise<Post | undefined> {
    return this.#submit(body, comments).catch(onStatus([UNPROCESSABLE], undefined));
  }

  addSummary(body: string): Promise<Post> {
    return this.#submit(body, []);
  }

  async addComment(comment: NewComment): Promise<boolean> {
    const fields = { ...toFields(comment), commit_id: (await this.readPullRequest()).head.sha };
    return this.#write("POST", `${this.#pull}/comments`, fields).then(
      () => true,
      onStatus([UNPROCESSABLE], false),
    );
  }

  async edit({ id }: Post, body: string): Promise<void> {
    await this.#write(id.includes("/reviews/") ? "PUT" : "PATCH", id, { body });
  }

  /** GitHub applies a suggestion to its comment's lines. */
  suggestionLabel(lines: Lines, cited: Lines): string | undefined {
    return lines.first === cited.first && lines.last === cited.last ? "suggestion" : undefined;
  }

  async #submit(body: string, comments: NewComment[]): Promise<Post> {
    const path = `${this.#pull}/reviews`;
    const answer = await this.#write("POST", path, {
      commit_id: (await this.readPullRequest()).head.sha,
      // The gate is the exit code. An approval from a model must not count as a person's.
      event: "COMMENT",
      body,
      comments: comments.map(toFields),
    });
    return {
      ...this.#toPost(parseAnswer(postSchema, answer, this.#github.terms), path, true),
      body,
    };
  }

  async #ownFilter(): Promise<(account: Account | null | undefined) => boolean> {
    const { api, terms } = this.#github;
    if (!terms.tokenSource) return () => false;

    // An app's token, such as a workflow's, may not ask who it is. It posts as a bot.
    const answer = await api.request("GET /user").catch(onStatus([403, 404], undefined));
    if (!answer) return (account) => account?.isBot ?? false;

    const { name } = parseAnswer(accountSchema, answer.data, terms);
    return (account) => account?.name === name;
  }

  #toPost(post: PostAnswer, folder: string, isOwn: boolean): Post {
    const { body, path, line, start_line, in_reply_to_id, created_at, node_id } = post;
    const id = `${folder}/${post.id}`;
    if (node_id && (!created_at || post.updated_at !== created_at)) this.#edited.set(id, node_id);

    return {
      id,
      body,
      author: post.user ?? undefined,
      isOwn,
      at: Date.parse(created_at ?? post.submitted_at ?? "") || 0,
      url: post.html_url,
      replyTo: in_reply_to_id ? `${folder}/${in_reply_to_id}` : undefined,
      path,
      lines: line
        ? { side: post.side === "LEFT" ? "old" : "new", first: start_line ?? line, last: line }
        : undefined,
    };
  }

  async #get<Shape>(path: string, schema: z.ZodType<Shape>): Promise<Shape> {
    const { api, terms } = this.#github;
    return parseAnswer(schema, (await api.request(this.#route("GET", path))).data, terms);
  }

  async #list<Shape>(path: string, schema: z.ZodType<Shape>): Promise<Shape> {
    const { api, terms } = this.#github;
    return parseAnswer(
      schema,
      await api.paginate(this.#route("GET", path), { per_page: 100 }),
      terms,
    );
  }

  async #write(method: string, path: string, fields: Record<string, unknown>): Promise<unknown> {
    if (++this.#writes > WRITES_WITHOUT_PAUSE) await sleep(PAUSE_MS);
    return (await this.#github.api.request(this.#route(method, path), fields)).data;
  }

  #route(method: string, path: string): string {
    return `${method} /repos/${this.address.repository}/${path}`;
  }
}

function toFields({ placement: { path, lines }, body }: NewComment): Record<string, unknown> {
  const side = lines.side === "old" ? "LEFT" : "RIGHT";
  const start = lines.first < lines.last && { start_line: lines.first, start_side: side };
  return { path, line: lines.last, side, ...start, body };
}
