import { openDatabase, type Queries } from "#db/client.ts";
import { type DatabaseFailure, diagnose } from "#db/failure.ts";
import { historyFile } from "#server/config/paths.ts";
import { isUserError, UserError } from "#server/user-error.ts";
import { addAnswer, readAnswers } from "./answers.ts";
import { listFiles, readFiles, readMaterial } from "./contents.ts";
import { liftDismissals, listDismissals } from "./dismissals.ts";
import { findEarlierReview } from "./earlier-review.ts";
import {
  addCaseResult,
  addEvaluation,
  listEvaluations,
  readEvaluation,
  removeEvaluation,
} from "./evaluations.ts";
import { readFacets } from "./facets.ts";
import { countDecisions, countRules, listDecisions, removeDecisions } from "./guard-decisions.ts";
import type { History, HistoryOptions } from "./history.ts";
import { hasUnindexed, indexNextBatch } from "./indexing.ts";
import { readInsights } from "./insights/insights.ts";
import { findLatestId } from "./latest.ts";
import {
  countReviews,
  listBySession,
  listIds,
  listReviews,
  listUnfinished,
  readEntry,
  resolveId,
} from "./list.ts";
import { recall } from "./memory.ts";
import { listOpenCheckouts, listOpenFindings } from "./open-findings.ts";
import { readEvents, readReview, readTriage } from "./read.ts";
import { compact, removeReviews } from "./remove.ts";
import { listEarlierRounds, listRounds } from "./rounds.ts";
import { addLines } from "./transfer/add.ts";
import { setTriage } from "./triage.ts";
import {
  appendEvents,
  appendEventsIfUnfinished,
  beginReview,
  keepFiles,
  setPosted,
} from "./write.ts";

/**
 * Opens the history, creating or migrating it as needed. Here and in every method, a database
 * that cannot be used is a UserError with the code `unreadable`.
 */
export async function openHistory(options: HistoryOptions): Promise<History> {
  const { dataDirectory, migrationsDirectory } = options;
  const file = historyFile(dataDirectory);
  const fail = (error: unknown): never => {
    throw toDatabaseError(error, file);
  };

  const database = await openDatabase({ file, migrationsDirectory }).catch(fail);
  const read = <Result>(work: (queries: Queries) => Promise<Result>): Promise<Result> =>
    database.read(work).catch(fail);
  const write = <Result>(work: (queries: Queries) => Promise<Result>): Promise<Result> =>
    database.write(work).catch(fail);

  try {
    while (await read(hasUnindexed)) await write(indexNextBatch);
  } catch (error) {
    database.close();
    throw error;
  }

  return {
    list: (page) => read((queries) => listReviews(queries, page)),
    ids: (selection) => read((queries) => listIds(queries, selection)),
    size: () => read(countReviews),
    facets: (repository) => read((queries) => readFacets(queries, repository)),
    insights: (scope) => read((queries) => readInsights(queries, scope)),
    triage: (id) => read((queries) => readTriage(queries, id)),
    setTriage: (change) => write((queries) => setTriage(queries, change)),
    remove: (ids) => write((queries) => removeReviews(queries, ids)),
    resolveId: (prefix) => read((queries) => resolveId(queries, prefix)),
    latest: (query) => read((queries) => findLatestId(queries, query)),
    openFindings: (checkout) => read((queries) => listOpenFindings(queries, checkout)),
    openCheckouts: () => read(listOpenCheckouts),
    files: (id, path) => read((queries) => readFiles(queries, id, path)),
    listFiles: (id) => read((queries) => listFiles(queries, id)),
    addFiles: (id, files) => write((queries) => keepFiles(queries, id, files)),
    setPosted: (id, post) => write((queries) => setPosted(queries, id, post)),
    answers: (id) => read((queries) => readAnswers(queries, id)),
    addAnswer: (id, answer) => write((queries) => addAnswer(queries, id, answer)),
    entry: (id) => read((queries) => readEntry(queries, id)),
    get: (id) => read((queries) => readReview(queries, id)),
    rounds: (id) => read((queries) => listRounds(queries, id)),
    earlierRounds: (planned) => read((queries) => listEarlierRounds(queries, planned)),
    earlierReview: (query) => read((queries) => findEarlierReview(queries, query)),
    recall: (review) => read((queries) => recall(queries, review)),
    dismissals: (checkout) => read((queries) => listDismissals(queries, checkout)),
    liftDismissals: (entries) => write((queries) => liftDismissals(queries, entries)),
    onSession: (file) => read((queries) => listBySession(queries, file)),
    material: (id) => read((queries) => readMaterial(queries, id)),
    events: (id, afterSeq = 0) => read((queries) => readEvents(queries, id, afterSeq)),
    unfinished: () => read(listUnfinished),
    evaluations: () => read(listEvaluations),
    evaluation: (id) => read((queries) => readEvaluation(queries, id)),
    addEvaluation: (evaluation) => write((queries) => addEvaluation(queries, evaluation)),
    addCaseResult: (id, result) => write((queries) => addCaseResult(queries, id, result)),
    removeEvaluation: (id) => write((queries) => removeEvaluation(queries, id)),
    decisions: (query) => read((queries) => listDecisions(queries, query)),
    countDecisions: (until) => read((queries) => countDecisions(queries, until)),
    countRules: (since) => read((queries) => countRules(queries, since)),
    removeDecisions: (until) => write((queries) => removeDecisions(queries, until)),
    begin: (review) => write((queries) => beginReview(queries, review)),
    append: (id, events) => write((queries) => appendEvents(queries, id, events)),
    appendIfUnfinished: (id, events) =>
      write((queries) => appendEventsIfUnfinished(queries, id, events)),
    add: (lines) => write((queries) => addLines(queries, lines)),
    // SQLite cannot vacuum inside a transaction.
    compact: () => read(compact),
    close: database.close,
  };
}

const FAILURE_MESSAGES: Record<DatabaseFailure["kind"], { state: string; fix: string }> = {
  newer: {
    state: "was written by a newer release of pi-review",
    fix: "Update pi-review, or set PI_REVIEW_DATA_DIR to another directory.",
  },
  damaged: {
    state: "is damaged",
    fix: "Restore it from a backup, or move it and its -wal and -shm files aside to start afresh.",
  },
  busy: {
    state: "is locked by another process",
    fix: "Close the program that holds it, and try again.",
  },
  full: {
    state: "has no room to grow",
    fix: "Free some disk space, or set PI_REVIEW_DATA_DIR to a directory on another disk.",
  },
  unavailable: {
    state: "cannot be used",
    fix: "Check that you can write to it and its directory, or set PI_REVIEW_DATA_DIR to another.",
  },
};

export function toDatabaseError(error: unknown, file: string): UserError {
  if (isUserError(error)) return error;

  const { kind, detail } = diagnose(error);
  const { state, fix } = FAILURE_MESSAGES[kind];
  return new UserError(`the history in ${file} ${state} (${detail}).`, fix, "unreadable");
}
