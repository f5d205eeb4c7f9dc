// Stores evaluations. One is stored in parts, by runs and by imported shards, and the parts combine.

import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import type { Queries } from "#db/client.ts";
import { caseResults, evaluations } from "#db/schema.ts";
import type {
  Candidate,
  CaseResult,
  Evaluation,
  EvaluationSummary,
} from "#server/schema/evaluation.ts";

type Entry = Omit<Evaluation, "results">;

export async function listEvaluations(queries: Queries): Promise<EvaluationSummary[]> {
  const field = (name: string): SQL<string> => sql<string>`${evaluations.entry} ->> ${name}`;
  const { id, at } = evaluations;

  return queries
    .select({ id, at, repository: field("repository"), file: field("file") })
    .from(evaluations)
    .orderBy(desc(at));
}

export async function readEvaluation(
  queries: Queries,
  id: string,
): Promise<Evaluation | undefined> {
  const entry = await readEntry(queries, id);
  const rows = await queries.select().from(caseResults).where(eq(caseResults.evaluationId, id));

  return entry && { ...entry, results: rows.map((row) => row.entry as CaseResult) };
}

/** The newer one's cases and judge hold. Candidates add up, and the newer of one name or key holds. */
export async function addEvaluation(
  queries: Queries,
  { results, ...given }: Evaluation,
): Promise<void> {
  const stored = (await readEntry(queries, given.id)) ?? given;
  const [older, newer] = stored.at > given.at ? [given, stored] : [stored, given];

  const byName = new Map([...older.candidates, ...newer.candidates].map((one) => [one.name, one]));
  const isReplaced = (one: Candidate): boolean =>
    newer.candidates.some(({ name, key }) => key === one.key && name !== one.name);
  const entry = { ...newer, candidates: [...byName.values()].filter((one) => !isReplaced(one)) };
  await queries
    .insert(evaluations)
    .values({ id: entry.id, at: entry.at, entry })
    .onConflictDoUpdate({ target: evaluations.id, set: { at: entry.at, entry } });

  for (const result of results) await addCaseResult(queries, entry.id, result);
}

/** The newer result holds, but one of a review that failed never replaces one that finished. */
export async function addCaseResult(
  queries: Queries,
  evaluationId: string,
  entry: CaseResult,
): Promise<void> {
  const { change, candidate } = entry;
  const isSame = and(
    eq(caseResults.evaluationId, evaluationId),
    eq(caseResults.change, change),
    eq(caseResults.candidate, candidate),
  );

  const stored = (await queries.select().from(caseResults).where(isSame).get())?.entry;
  if (stored && isBetter(stored as CaseResult, entry)) return;

  await queries.delete(caseResults).where(isSame);
  await queries.insert(caseResults).values({ evaluationId, change, candidate, entry });
}

/** Its reviews stay until they are pruned. */
export async function removeEvaluation(queries: Queries, id: string): Promise<void> {
  await queries.delete(evaluations).where(eq(evaluations.id, id));
}

function isBetter(one: CaseResult, other: CaseResult): boolean {
  const [failed, otherFailed] = [one.status === "blocked", other.status === "blocked"];
  return failed === otherFailed ? one.at > other.at : otherFailed;
}

async function readEntry(queries: Queries, id: string): Promise<Entry | undefined> {
  const row = await queries.select().from(evaluations).where(eq(evaluations.id, id)).get();
  return row?.entry as Entry | undefined;
}
