// What the event that started the run asks to have reviewed.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { request, variable } from "./runner.ts";

/** The head is the event's, so a run that is started again reviews what it reviewed before. */
export interface Subject {
  number: string;
  base: string;
  head: string;
  isQueued: boolean;
}

interface PullRequest {
  number: number;
  head: { sha: string };
  base: { sha: string; ref: string };
}

interface Event {
  pull_request?: PullRequest;
  merge_group?: { head_sha: string; head_ref: string; base_sha: string };
}

export async function readSubject(): Promise<Subject> {
  const { pull_request: pull, merge_group: group }: Event = JSON.parse(
    readFileSync(variable("GITHUB_EVENT_PATH"), "utf8"),
  );
  if (pull) {
    // The event may be older than a change of the base branch, or of the team's policy there.
    const today: PullRequest = JSON.parse((await request(`pulls/${pull.number}`)).toString());
    const base = tipOf(today.base.ref) || today.base.sha;
    return { number: `${pull.number}`, base, head: pull.head.sha, isQueued: false };
  }

  // The queue's branch is named `gh-readonly-queue/<base>/pr-<number>-<hash>`.
  const number = /\/pr-(\d+)-[\da-f]+$/.exec(group?.head_ref ?? "")?.[1];
  if (group && number)
    return { number, base: group.base_sha, head: group.head_sha, isQueued: true };

  throw new Error(
    `there is no pull request to review in a ${variable("GITHUB_EVENT_NAME")} event.\n` +
      "Run the action on pull_request and merge_group.",
  );
}

function tipOf(branch: string): string {
  const args = ["rev-parse", "--quiet", "--verify", `refs/remotes/origin/${branch}`];
  return spawnSync("git", args, { encoding: "utf8" }).stdout.trim();
}
