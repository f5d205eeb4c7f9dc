import { isQuestion } from "#server/report/wording.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import type { StageContext } from "./context.ts";
import { PARTIAL_POSTED_FINDINGS } from "./gate/concerns.ts";
import { gate } from "./gate/gate.ts";
import { separateUnreviewed, withEarlierFindings } from "./incremental/earlier-findings.ts";
import { match } from "./match/match.ts";
import { placesOf } from "./match/places.ts";
import { remember } from "./memory/remember.ts";
import { openingEvents } from "./opening.ts";
import { type PreparedReview, prepareReview, type ReviewRun } from "./prepare.ts";
import { prepareMerge } from "./prepare-merge.ts";
import { writeRecord } from "./record.ts";
import { verify } from "./verify/verify.ts";
import { readWholeFiles } from "./whole-files.ts";

/**
 * Runs one review to its end. It throws only before the first model call; after that, a failure
 * becomes a blocked record.
 */
export async function runReview(run: ReviewRun): Promise<ReviewRecord> {
  const prepare = run.request.job.kind === "merge" ? prepareMerge : prepareReview;
  return runStages(await prepare(run), run);
}

export async function runStages(prepared: PreparedReview, run: ReviewRun): Promise<ReviewRecord> {
  const { id, startedAt, request, signal, emit, concerns } = run;
  const { summary, material, target, adjudicator, verifier, earlier } = prepared;

  await run.begin(
    { target: summary, coverage: prepared.coverage, material },
    openingEvents(request, summary, prepared),
  );
  const reports = await prepared.collectReports();
  emit({ type: "aggregation.started" });

  const context: StageContext = {
    request,
    target,
    reports,
    adjudicator,
    verifier,
    concerns,
    signal,
    emit,
  };
  const usesMemory = request.memory !== false && !isQuestion(request) && !signal.aborted;
  if (usesMemory && request.postedFindingsPartial) concerns.push(PARTIAL_POSTED_FINDINGS);

  const matched = await match(context);
  const stored = usesMemory ? await run.readMemory() : undefined;
  const memory = stored && earlier ? withEarlierFindings(stored, earlier) : stored;
  const remembered = memory ? await remember(matched, memory, context) : matched;
  const { clusters, earlierFindings } =
    earlier && target
      ? await separateUnreviewed(remembered, earlier, target)
      : { clusters: remembered, earlierFindings: [] };
  const verified = await verify(clusters, context);
  if (target && !signal.aborted) {
    const cited = verified.flatMap(({ finding }) => placesOf(finding));
    run.keepFiles(await readWholeFiles(target, cited));
  }

  const coverage = await prepared.finish();
  const decision = gate(verified, { request, reports, coverage, concerns });

  return writeRecord(decision, {
    id,
    startedAt,
    endedAt: Date.now(),
    request,
    target: summary,
    coverage,
    reports,
    concerns,
    adjudicator: adjudicator?.used,
    verifier: verifier?.used ?? prepared.requestedVerifier,
    parts: prepared.parts,
    setup: prepared.setup,
    earlierFindings,
  });
}
