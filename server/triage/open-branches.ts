// What is open in every repository, branch by branch.

import type { HistoryReader } from "#server/history/history.ts";
import { branchOf, type Checkout, scopeOf } from "#server/history/scope.ts";
import { checkoutAt } from "#server/request/checkout.ts";
import { isDirectory } from "#server/request/plan-review.ts";
import type { OpenBranch } from "#server/schema/open-branch.ts";
import { listBranchFindings } from "./open-findings.ts";

/** Their branches are listed even with no open finding, since a review may not have finished. */
const RECENT_REVIEWS = 100;

/** The most recently reviewed first. */
export async function listAllOpenFindings(history: HistoryReader): Promise<OpenBranch[]> {
  const recent = (await history.list({ limit: RECENT_REVIEWS })).flatMap(
    ({ demo, imported, target: { root, repository, pullRequest } }) =>
      demo || imported ? [] : { root, repository, pullRequest },
  );
  const checkouts = Map.groupBy([...recent, ...(await history.openCheckouts())], keyOf);

  const checkedOut = new Set<string>();
  for (const root of new Set([...checkouts.values()].map(([newest]) => newest?.root))) {
    if (root && isDirectory(root)) checkedOut.add(`${root} ${keyOf(await checkoutAt(root))}`);
  }

  const branches: OpenBranch[] = [];
  for (const [key, [checkout]] of checkouts) {
    const isCheckedOut = checkedOut.has(`${checkout?.root} ${key}`);
    if (checkout) branches.push(await describeBranch(history, checkout, isCheckedOut));
  }
  return branches;
}

async function describeBranch(
  history: HistoryReader,
  checkout: Checkout,
  isCheckedOut: boolean,
): Promise<OpenBranch> {
  const { findings, fixed, last } = await listBranchFindings(history, checkout, { isCheckedOut });

  const linked = findings.map(async (finding) => {
    const [review = "", id = ""] = finding.id.split(":");
    return { ...finding, id, reviewId: await history.resolveId(review).catch(() => undefined) };
  });
  return {
    checkout,
    findings: await Promise.all(linked),
    fixed,
    last: last && (await history.entry(last.id)),
  };
}

function keyOf(checkout: Checkout): string {
  return JSON.stringify([scopeOf(checkout), branchOf(checkout)]);
}
