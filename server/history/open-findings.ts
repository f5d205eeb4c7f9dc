import { and, eq, inArray, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import type { Queries } from "#db/client.ts";
import { insertRows, listOf } from "#db/insert-rows.ts";
import { openFindings } from "#db/schema.ts";
import { changesToOpen } from "#server/report/open-findings.ts";
import type { OpenFinding } from "#server/schema/memory.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import { branchOf, type Checkout, scopeOf } from "./scope.ts";

/** Includes the closed ones, which reopen if their code comes back. */
export async function listOpenFindings(
  queries: Queries,
  checkout: Checkout,
): Promise<OpenFinding[]> {
  const rows = await queries.select().from(openFindings).where(onBranch(checkout));

  return rows.map(
    ({ entry, closed }) => ({ ...(entry as object), closed: closed ?? undefined }) as OpenFinding,
  );
}

export async function listOpenCheckouts(queries: Queries): Promise<Checkout[]> {
  const rows = await queries
    .selectDistinct({ checkout: openFindings.checkout })
    .from(openFindings)
    .where(isNull(openFindings.closed));

  return rows.map(({ checkout }) => checkout as Checkout);
}

/** Updates a branch's open findings from a review that has just ended. */
export async function updateOpenFindings(queries: Queries, record: ReviewRecord): Promise<void> {
  const { target } = record;
  if (record.demo || record.evaluation) return;

  const changed = changesToOpen(await listOpenFindings(queries, target), record);
  if (changed.size === 0) return;

  await queries
    .delete(openFindings)
    .where(and(onBranch(target), inArray(openFindings.identity, listOf([...changed.keys()]))));

  const { root, repository, pullRequest } = target;
  const checkout = { root, repository, pullRequest };
  const place = { scope: scopeOf(target), branch: branchOf(target), checkout };
  const rows = [...changed].flatMap(([identity, entry]) =>
    entry ? { ...place, identity, closed: entry.closed, entry } : [],
  );
  await insertRows(queries, openFindings, rows);
}

/** A finding that is still open stays, or deleting its review would let its code pass. */
export async function removeClosedFindings(queries: Queries, reviewIds: string[]): Promise<void> {
  const isFromThese = inArray(sql`${openFindings.entry} ->> 'reviewId'`, listOf(reviewIds));
  await queries.delete(openFindings).where(and(isNotNull(openFindings.closed), isFromThese));
}

function onBranch(checkout: Checkout): SQL | undefined {
  return and(
    eq(openFindings.scope, scopeOf(checkout)),
    eq(openFindings.branch, branchOf(checkout)),
  );
}
