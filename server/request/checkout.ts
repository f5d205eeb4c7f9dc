import { existsSync, realpathSync } from "node:fs";
import type { Checkout } from "#server/history/scope.ts";
import { findRepository, type Repository } from "#server/pipeline/target/git/repository.ts";
import type { StoredReview } from "#server/schema/history.ts";
import { isUserError } from "#server/user-error.ts";

/** Undefined outside a repository. */
export function repositoryAt(cwd: string): Promise<Repository | undefined> {
  return findRepository(cwd, process.env, undefined).catch((error: unknown) => {
    if (!isUserError(error)) throw error;
    return undefined;
  });
}

/** A directory, as history names the place of a review. */
export async function checkoutAt(cwd: string): Promise<Checkout> {
  const found = await repositoryAt(cwd);
  if (!found) return { root: realpathSync(cwd) };

  const { root, id, name, branch } = found;
  return { root, repository: { id, name, branch } };
}

/** Where a review's files are now: around `cwd`, unless it is of another place on this computer. */
export async function rootOf({ target, imported }: StoredReview, cwd: string): Promise<string> {
  const here = await checkoutAt(cwd);
  const isSameRepository = here.repository && here.repository.id === target.repository?.id;

  return imported || isSameRepository || !existsSync(target.root) ? here.root : target.root;
}
