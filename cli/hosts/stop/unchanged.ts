// An agent stops after every answer, and mostly has changed nothing. This finds that out without
// starting a worker or storing a review.

import { dataDirectory } from "#server/config/paths.ts";
import { openExistingHistory } from "#server/history/access.ts";
import type { Checkout } from "#server/history/scope.ts";
import { emptyTargetError, fingerprintOf } from "#server/pipeline/target/complete.ts";
import { freezeTarget } from "#server/pipeline/target/freeze.ts";
import { findRepository, type Repository } from "#server/pipeline/target/git/repository.ts";
import { findDefaultChange } from "#server/request/branch.ts";
import { createScratch, removeScratch } from "#server/runtime/scratch.ts";
import type { StoredReview } from "#server/schema/history.ts";
import type { TargetRequest } from "#server/schema/request.ts";
import { isUserError } from "#server/user-error.ts";

/** A review that sets one of these, or turns it off, may have passed what the hook's would not. */
const LOOSENING_OPTIONS = [
  "failOn",
  "exclude",
  "memory",
  "policy",
  "mode",
  "dismissals",
  "continue",
  "verify",
  "adjudicator",
  "consensus",
  "minAgree",
] as const;

/** False outside a repository, for an empty change, and for one that its last review found clean. */
export async function needsReview(cwd: string): Promise<boolean> {
  const opening = openExistingHistory(dataDirectory()).catch(() => undefined);
  const repository = await findCheckout(cwd);
  if (!repository) return false;

  const { root, id, name, branch } = repository;
  const checkout: Checkout = { root, repository: { id, name, branch } };
  const history = await opening;
  const lastId = await history?.latest({ checkout });
  const last = lastId ? await history?.get(lastId) : undefined;
  const clean = last && isFullPass(last) ? last : undefined;

  // The last review of the branch has asked the forge for its base already.
  const change =
    (clean?.request.options?.branch && clean.request.target.change) ||
    (await findDefaultChange(repository));
  const asked: TargetRequest = {
    change,
    paths: [],
    instructions: "",
    exclude: clean?.request.target.exclude,
  };
  const fingerprint = await fingerprintNow(asked, root);
  if (fingerprint === undefined) return false;
  if (!history || fingerprint !== clean?.target.fingerprint) return true;

  // A dismissal may have been removed since.
  if ((await history.openFindings(checkout)).every(({ closed }) => closed)) return false;
  const { listBranchFindings } = await import("#server/triage/open-findings.ts");
  return (await listBranchFindings(history, checkout)).findings.length > 0;
}

/** Undefined outside a repository. Any other failure of git is thrown. */
function findCheckout(cwd: string): Promise<Repository | undefined> {
  return findRepository(cwd, process.env, undefined).catch((error: unknown) => {
    if (isUserError(error) && error.data.code === "usage") return undefined;
    throw error;
  });
}

function isFullPass({ record, request: { options, target }, imported }: StoredReview): boolean {
  const isLoosened = LOOSENING_OPTIONS.some((key) => (options?.[key] ?? true) !== true);
  return (
    record?.status === "clean" &&
    !imported &&
    options !== undefined &&
    !isLoosened &&
    target.paths.length === 0
  );
}

/** Undefined if the change holds nothing to review. */
async function fingerprintNow(asked: TargetRequest, cwd: string): Promise<string | undefined> {
  const scratch = createScratch();
  try {
    const target = await freezeTarget(asked, { cwd, scratch, env: process.env });
    return emptyTargetError(target, asked)?.data.code === "empty"
      ? undefined
      : await fingerprintOf(target, asked);
  } finally {
    removeScratch(scratch);
  }
}
