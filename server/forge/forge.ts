// All that a review needs of GitHub or GitLab. "Pull request" stands for a merge request too.

import type { PullRequest } from "#server/schema/target.ts";

export type Address = Pick<PullRequest, "repository" | "number">;

export interface Account {
  /** As it is mentioned, without the `@`. */
  name: string;
  id?: number;
  isBot: boolean;
}

export interface PullRequestDetails {
  url: string;
  title: string;
  body: string;
  author?: Account;
  head: { sha: string; branch: string };
  base: { sha: string; branch: string };
  /** The remote or URL that has its commits, and the ref of its head there. */
  fetch: { source: string; ref: string };
}

/** A large or binary file has no patch. */
export interface ChangedFile {
  path: string;
  previousPath?: string;
  patch?: string;
}

/** Lines on one side of the pull request's diff. */
export interface Lines {
  side: "old" | "new";
  first: number;
  last: number;
}

export interface Placement extends Omit<ChangedFile, "patch"> {
  lines: Lines;
  /** If the last line is unchanged, its number on the other side. */
  otherLine?: number;
}

/** Anything that was written on the pull request. */
export interface Post {
  /** What the forge needs in order to edit it. */
  id: string;
  body: string;
  author?: Account;
  /** Written with the token in use. Anyone can copy a marker, so a marker alone proves nothing. */
  isOwn: boolean;
  /** Epoch milliseconds. */
  at: number;
  url?: string;
  /** The id of the post that began its thread. */
  replyTo?: string;
  /** For a comment on the diff. An outdated one has no lines. */
  path?: string;
  lines?: Lines;
  /** Only the project's members can see it. */
  isInternal?: boolean;
}

export interface Issue {
  number: number;
  title: string;
  body: string;
}

export interface NewComment {
  placement: Placement;
  body: string;
}

/** One pull request on one server. Every failure is a `ForgeError`. */
export interface Forge {
  address: Address;
  /** Such as `acme/shop#7`. */
  label: string;
  /** Throws unless there is a token. */
  requireToken(): void;

  readPullRequest(): Promise<PullRequestDetails>;
  readFiles(): Promise<ChangedFile[]>;
  readPosts(): Promise<Post[]>;
  /** The issues of the same repository that it closes, as far as the token can read them. */
  readIssues(most: number): Promise<Issue[]>;
  mayWrite(account: Account): Promise<boolean>;
  /** The account that last edited another's post, if the forge tells. */
  findEditor(post: Post): Promise<string | undefined>;

  /** Posts the summary with its comments at once. Undefined, with nothing posted, if it cannot. */
  addReview?(body: string, comments: NewComment[]): Promise<Post | undefined>;
  addSummary(body: string): Promise<Post>;
  /** False if the forge takes no comment on those lines. */
  addComment(comment: NewComment): Promise<boolean>;
  edit(post: Post, body: string): Promise<void>;
  /** The label of a code block that replaces `cited` from a comment on `lines`, if one can. */
  suggestionLabel(lines: Lines, cited: Lines): string | undefined;
}
