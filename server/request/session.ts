// A single review's saved Pi session, and the other files that a review writes as it runs.

import { randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  dataDirectory,
  resolveUserPath,
  reviewerSessionDirectory,
  sessionDirectory,
} from "#server/config/paths.ts";
import { isPanelRecord, shortId } from "#server/report/wording.ts";
import type { StoredReview } from "#server/schema/history.ts";
import type { JobOutput, SessionRequest } from "#server/schema/job.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import { messageOf, UserError } from "#server/user-error.ts";
import {
  flagOf,
  type ReviewInput,
  type ReviewOptions,
  SESSION_KEYS,
  wantsSession,
} from "./options.ts";
import { resolveReviewId } from "./review-id.ts";

const FILE_KEYS = ["progressLog", "metricsFile", "sessionReceipt", "lifecycleReceipt"] as const;

/** With no dot and no slash, a word that names no file was meant as an id. */
const REVIEW_ID = /^[\w-]+$/;

export async function withSession(
  request: ReviewRequest,
  input: ReviewInput,
): Promise<ReviewRequest> {
  rejectConflicts(request, input);
  if (input.continue) return continueSession(request, input.continue, input);

  const keeps = input.session !== false && (input.program || wantsSession(input));
  return keeps ? { ...request, session: newSession(request, input) } : request;
}

/** The session file of a review. Throws a UserError if none was kept. */
export function sessionOf({ id, record }: StoredReview): string {
  const handle = record && !isPanelRecord(record) ? record.sessionHandle : undefined;
  if (handle) return handle;

  throw new UserError(
    `review ${shortId(id)} has no saved session.`,
    "Run a single review with --keep-session, and continue that one once it has ended.",
  );
}

/** Checks that each can be written. */
export function planOutputFiles(options: ReviewOptions): JobOutput {
  const files: JobOutput = {};

  for (const key of FILE_KEYS) {
    const path = options[key];
    if (path === undefined) continue;

    const other = FILE_KEYS.find((earlier) => files[earlier] === path);
    if (other) {
      throw new UserError(
        `${flagOf(other)} and ${flagOf(key)} name one file.`,
        "Give each its own.",
      );
    }

    assertWritable(path, key);
    files[key] = path;
  }

  return files;
}

function rejectConflicts({ reviewers }: ReviewRequest, options: ReviewOptions): void {
  const key = SESSION_KEYS.find((name) => options[name]);
  if (!key) return;

  const flag = flagOf(key);
  if (reviewers.length > 1) {
    throw new UserError(
      `${flag} needs a single review, and this is a panel.`,
      `Drop ${flag}, or drop --reviewers and --panel.`,
    );
  }
  if (options.session === false) {
    throw new UserError(`${flag} cannot be used with --no-session.`, "Drop one of them.");
  }
  if (options.keepSession && options.continue) {
    throw new UserError(
      "--keep-session cannot be used with --continue, which adds to the session that it names.",
      "Drop --keep-session.",
    );
  }
}

function newSession({ mode }: ReviewRequest, input: ReviewInput): SessionRequest {
  const folder = `${timeStamp()}_${process.pid}_${mode.name.replace(/[^\w.-]/g, "-")}`;
  const usual = input.program ? reviewerSessionDirectory() : join(sessionDirectory(), folder);

  return {
    kind: "keep",
    file: newSessionFile(input.sessionDir ?? usual),
    name: input.name ?? `${input.program ?? "pi-review"}:${mode.name}`,
  };
}

export function newSessionFile(folder: string): string {
  return join(folder, `${timeStamp()}_${randomUUID()}.jsonl`);
}

function timeStamp(): string {
  return new Date().toISOString().replace(/[:.]/g, "-");
}

/** The request as a follow-up in the session that `handle` names, by its path or its review's id. */
async function continueSession(
  request: ReviewRequest,
  handle: string,
  options: ReviewOptions,
): Promise<ReviewRequest> {
  const path = resolveUserPath(handle);
  const review = existsSync(path) ? undefined : await findReview(handle, request.cwd);
  const file = review ? sessionOf(review) : path;

  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new UserError(
      `there is no saved session at ${file}.`,
      "Give --continue the Session path from a review's footer, or that review's id.",
    );
  }

  // The worker takes any unset model or thinking level from the session.
  const namesModel = options.model !== undefined || options.provider !== undefined;
  const reviewers = request.reviewers.map((reviewer) => ({
    ...reviewer,
    model: namesModel ? reviewer.model : undefined,
    thinking: namesModel || options.thinking ? reviewer.thinking : undefined,
  }));

  // A question alone is asked in the directory and mode of the review.
  const isQuestion = !request.target.change && request.target.paths.length === 0;
  const { cwd, mode } =
    isQuestion && review && existsSync(review.request.cwd) ? review.request : request;

  return {
    ...request,
    cwd,
    mode,
    model: namesModel ? request.model : undefined,
    modelSource: namesModel ? request.modelSource : "the saved session",
    reviewers,
    session: { kind: "continue", file, name: options.name },
  };
}

async function findReview(handle: string, cwd: string): Promise<StoredReview | undefined> {
  if (!REVIEW_ID.test(handle)) return undefined;

  const { openExistingHistory } = await import("#server/history/access.ts");
  const history = await openExistingHistory(dataDirectory());
  return history?.get(await resolveReviewId(handle, history, cwd));
}

function assertWritable(path: string, key: (typeof FILE_KEYS)[number]): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });

    // A log is appended to, so it may be a pipe or a device. The others are replaced whole.
    const isUsable = key === "progressLog" ? !existing?.isDirectory() : existing?.isFile();
    if (existing && !isUsable) throw new Error("it is not a regular file");

    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new UserError(
      `cannot write ${path}: ${messageOf(error)}.`,
      `Give ${flagOf(key)} the path of a file that you can write.`,
    );
  }
}
