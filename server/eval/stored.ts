// Finds a stored evaluation, and changes its matches.

import { hash } from "node:crypto";
import { basename } from "node:path";
import type { HistoryEditor, HistoryReader } from "#server/history/history.ts";
import { countOf, shortId } from "#server/report/wording.ts";
import type { Evaluation, Overrule } from "#server/schema/evaluation.ts";
import { UserError } from "#server/user-error.ts";
import { changeOf, keyOfDefect } from "./score.ts";

export function identify(
  repository: string,
  path: string,
): Pick<Evaluation, "id" | "repository" | "file"> {
  const file = basename(path);
  return { id: hash("sha256", JSON.stringify([repository, file])).slice(0, 16), repository, file };
}

/**
 * By its id or its cases file; with no name, the latest. Those of `repository` come first, and with
 * `isOwnOnly` a file's name means no other's.
 */
export async function findEvaluation(
  history: HistoryReader | undefined,
  { name, repository, isOwnOnly }: { name?: string; repository?: string; isOwnOnly?: boolean },
): Promise<Evaluation> {
  const all = (await history?.evaluations()) ?? [];
  const named = all.filter(({ file }) => name === undefined || file === basename(name));
  const [byId, another] = all.filter(({ id }) => name && id.startsWith(name.toLowerCase()));

  const chosen =
    named.find((one) => one.repository === repository) ??
    (isOwnOnly && name !== undefined ? undefined : named[0]) ??
    (another ? undefined : byId);
  const evaluation = chosen && (await history?.evaluation(chosen.id));
  if (evaluation) return evaluation;

  const known = all.map(({ id, repository, file }) => `${shortId(id)} (${repository}, ${file})`);
  throw known.length > 0
    ? new UserError(
        `${another ? "more than one" : "no"} evaluation${named.length > 0 ? " of this repository" : ""} is named ${JSON.stringify(name)}.`,
        `Choose from ${known.join(", ")}.`,
      )
    : new UserError("no evaluation has been run.", "Start one with `pi-review eval run <cases>`.");
}

/** Resolves to the evaluation's id. */
export async function overrule(history: HistoryEditor, change: Overrule): Promise<string> {
  const prefix = change.reviewId.trim().toLowerCase();
  const evaluations = await Promise.all(
    (await history.evaluations()).map(({ id }) => history.evaluation(id)),
  );

  const [found, another] = evaluations.flatMap((evaluation) =>
    (evaluation?.results ?? [])
      .filter(({ reviewId }) => prefix && reviewId?.startsWith(prefix))
      .map((result) => ({ evaluation, result })),
  );
  if (!found?.evaluation || another) {
    throw new UserError(
      `${another ? "more than one" : "no"} review of an evaluation has an id that starts with ${JSON.stringify(prefix)}.`,
      "Run `pi-review eval report --cases` to list them.",
    );
  }

  const { evaluation, result } = found;
  const review = `review ${shortId(result.reviewId ?? "")}`;
  if (result.status === "blocked") {
    throw new UserError(`${review} failed, so it is not scored.`, "Run the evaluation again.");
  }

  const { defects = [] } = evaluation.cases.find((one) => changeOf(one) === result.change) ?? {};
  const defect = defects[(change.defect ?? (defects.length === 1 ? 1 : 0)) - 1];
  if (!defect) {
    throw new UserError(
      `the case of ${review} has ${countOf(defects.length, "known defect")}.`,
      defects.length > 0
        ? `Pass --defect with a number from 1 to ${defects.length}.`
        : "If it holds a bug, add that to its line of the cases file, and run the evaluation again.",
    );
  }

  const findingId = change.findingId === null ? null : change.findingId?.toUpperCase();
  const ids = result.findings.map(({ id }) => id);
  if (typeof findingId === "string" && !ids.includes(findingId)) {
    throw new UserError(
      `${review} has no finding ${JSON.stringify(findingId)} that failed the gate.`,
      `Choose from ${[...ids, "none"].join(", ")}.`,
    );
  }

  const { [keyOfDefect(defect)]: _earlier, ...overruled } = result.overruled ?? {};
  if (findingId !== undefined) overruled[keyOfDefect(defect)] = { findingId };

  await history.addCaseResult(evaluation.id, {
    ...result,
    overruled,
    at: Math.max(Date.now(), result.at),
  });
  return evaluation.id;
}
