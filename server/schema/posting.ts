import type { PullRequest } from "./target.ts";

/** What posting a review would publish. The texts are Markdown. */
export interface PostPreview {
  pullRequest: PullRequest;
  /** Whether it updates a review that this account posted before. */
  updates: boolean;
  body: string;
  comments: { place: string; body: string; state: "new" | "updated" | "unchanged" }[];
  /** How many earlier comments are marked as no longer reported. */
  retired: number;
}

export interface Posted {
  /** The review's page on the forge. */
  url: string;
  /** One sentence that says what changed there. */
  summary: string;
}
