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
import { type Context, defaultProject, projectsOf, readAddress, sourceOf } from "./address.ts";
import {
  accountSchema,
  diffsSchema,
  discussionSchema,
  issuesSchema,
  memberSchema,
  mergeRequestSchema,
  noteSchema,
  openMergeRequestsSchema,
  projectSchema,
} from "./answers.ts";
import { type GitLab, openGitLab } from "./client.ts";

/** The lowest role that may push. */
const DEVELOPER = 30;
const MOST_LINES_ABOVE = 100;
/** GitLab gives no more diffs than this on a page. */
const DIFFS_PER_PAGE = 30;

export async function openPullRequest(typed: string, context: Context): Promise<Forge> {
  return new GitLabForge(readAddress(typed, context), context);
}

/** The target branch of a pushed branch's open merge request. */
export async function findBase(
  { remote, branch, timeoutMs }: { remote: string; branch: string; timeoutMs: number },
  context: Context,
): Promise<string | undefined> {
  const projectId = defaultProject(context);
  const { api, terms } = openGitLab(context, { label: projectId, timeoutMs });
  const open = await api.MergeRequests.all({
    projectId,
    sourceBranch: branch,
    state: "opened",
    page: 1,
  });

  // Someone else's fork may have a branch of the same name.
  const pushedTo = projectsOf(context).find(({ name }) => name === remote)?.project ?? projectId;
  const fork =
    pushedTo === projectId
      ? undefined
      : parseAnswer(projectSchema, await api.Projects.show(pushedTo), terms);

  return parseAnswer(openMergeRequestsSchema, open, terms).find(
    (one) => one.source_project_id === (fork?.id ?? one.project_id),
  )?.target_branch;
}

/** A post's id is its note's, after its discussion's if it is on the diff. */
class GitLabForge implements Forge {
  readonly address: Address;
  readonly label: string;
  readonly #api: GitLab["api"];
  readonly #terms: GitLab["terms"];
  readonly #context: Context;
  /** How the library's methods name the merge request. */
  readonly #ids: [project: string, iid: number];
  readonly #url: string;

  constructor(address: Address, context: Context) {
    const { repository, number } = address;
    this.address = address;
    this.label = `${repository}!${number}`;
    this.#context = context;
    this.#ids = [repository, number];
    this.#url = `${context.site}/${repository}/-/merge_requests/${number}`;

    const { api, terms } = openGitLab(context, { label: this.label });
    this.#api = api;
    this.#terms = terms;
  }

  requireToken(): void {
    requireToken(this.#terms);
  }

  readonly #read = onetime(() =>
    this.#parse(mergeRequestSchema, this.#api.MergeRequests.show(...this.#ids)),
  );

  async readPullRequest(): Promise<PullRequestDetails> {
    const { title, description, author, sha, diff_refs: refs, ...branches } = await this.#read();
    const head = sha ?? refs?.head_sha;
    if (!head || !refs?.start_sha) {
      throw new ForgeError(
        `GitLab has not yet worked out the diff of ${this.label}.`,
        "Try again in a moment.",
        "unreadable",
      );
    }

    const { repository, number } = this.address;
    return {
      url: this.#url,
      title,
      body: description,
      author: author ?? undefined,
      head: { sha: head, branch: branches.source_branch },
      base: { sha: refs.start_sha, branch: branches.target_branch },
      fetch: {
        source: sourceOf(repository, this.#context),
        ref: `refs/merge-requests/${number}/head`,
      },
    };
  }

  async readFiles(): Promise<ChangedFile[]> {
    const { sha, diff_refs: refs } = await this.#read();
    const diffs = this.#api.MergeRequests.allDiffs(...this.#ids, { perPage: DIFFS_PER_PAGE });
    // Just after a push the diff is still the one before, and its lines are not the reviewed ones.
    const isCurrent = !sha || sha === refs?.head_sha;

    return (await this.#parse(diffsSchema, diffs)).map(({ new_path, old_path, diff }) => ({
      path: new_path,
      previousPath: old_path === new_path ? undefined : old_path,
      patch: isCurrent ? diff : undefined,
    }));
  }

  async readPosts(): Promise<Post[]> {
    const { head } = await this.readPullRequest();
    const user =
      this.#terms.tokenSource &&
      (await this.#parse(accountSchema, this.#api.Users.showCurrentUser()));
    const discussions = await this.#parse(
      z.array(discussionSchema),
      this.#api.MergeRequestDiscussions.all(...this.#ids, { perPage: 100 }),
    );

    return discussions.flatMap((discussion) => {
      const notes = discussion.notes.filter(({ system }) => !system);
      const ids = notes.map(({ id, position }) => (position ? `${discussion.id}/${id}` : `${id}`));

      return notes.map(({ id, body, author, created_at, internal, position }, index): Post => {
        const line = position?.head_sha === head.sha && (position.new_line ?? position.old_line);
        return {
          id: ids[index] ?? "",
          body,
          author: author ?? undefined,
          isOwn: Boolean(user && author?.id === user.id),
          at: Date.parse(created_at ?? "") || 0,
          url: `${this.#url}#note_${id}`,
          replyTo: index > 0 ? ids[0] : undefined,
          path: position?.new_path ?? undefined,
          lines: line
            ? { side: position.new_line ? "new" : "old", first: line, last: line }
            : undefined,
          isInternal: internal,
        };
      });
    });
  }

  async readIssues(most: number): Promise<Issue[]> {
    const { project_id: own } = await this.#read();
    const issues = await this.#parse(
      issuesSchema,
      this.#api.MergeRequests.allIssuesClosed(...this.#ids),
    ).catch(onStatus([401, 403, 404], []));

    return issues
      .flatMap(({ iid, project_id = own, title, description, confidential }) =>
        iid && project_id === own && !confidential ? { number: iid, title, body: description } : [],
      )
      .slice(0, most);
  }

  async mayWrite({ id = 0 }: Account): Promise<boolean> {
    const asked = this.#api.ProjectMembers.show(this.address.repository, id, {
      includeInherited: true,
    });
    const member = await this.#parse(memberSchema, asked).catch(onStatus([403, 404], undefined));

    return (
      member !== undefined &&
      member.access_level >= DEVELOPER &&
      (member.state ?? "active") === "active"
    );
  }

  /** Its API does not tell. Only maintainers can edit another's note. */
  async findEditor(): Promise<undefined> {
    return undefined;
  }

  /** A plain note, since an unresolved thread can keep a clean merge request from being merged. */
  async addSummary(body: string): Promise<Post> {
    const { id } = await this.#parse(
      noteSchema,
      this.#api.MergeRequestNotes.create(...this.#ids, body),
    );
    return { id: `${id}`, body, isOwn: true, at: Date.now(), url: `${this.#url}#note_${id}` };
  }

  async addComment({ placement, body }: NewComment): Promise<boolean> {
    const { path, previousPath = path, lines, otherLine } = placement;
    const [oldLine, newLine] =
      lines.side === "old" ? [lines.last, otherLine] : [otherLine, lines.last];
    const { diff_refs: refs } = await this.#read();
    const position = {
      ...refs,
      positionType: "text",
      oldPath: previousPath,
      newPath: path,
      oldLine,
      newLine,
    };

    // The library's `create` cuts a path at an ampersand, and sends line breaks as CRLF.
    const [project, iid] = this.#ids;
    const endpoint = `${encodeURIComponent(project)}/merge_requests/${iid}/discussions`;
    return this.#api.MergeRequestDiscussions.requester
      .post(endpoint, { body: { body, position } })
      .then(() => true, onStatus([400, 422], false));
  }

  async edit({ id }: Post, body: string): Promise<void> {
    const [first = "", note] = id.split("/");
    if (note)
      await this.#api.MergeRequestDiscussions.editNote(...this.#ids, first, Number(note), { body });
    else await this.#api.MergeRequestNotes.edit(...this.#ids, Number(first), { body });
  }

  /** A comment stands on one line, and the label says how many above it are replaced too. */
  suggestionLabel(lines: Lines, { first, last }: Lines): string | undefined {
    return lines.last === last && last - first <= MOST_LINES_ABOVE
      ? `suggestion:-${last - first}+0`
      : undefined;
  }

  async #parse<Shape>(schema: z.ZodType<Shape>, answer: Promise<unknown>): Promise<Shape> {
    return parseAnswer(schema, await answer, this.#terms);
  }
}
