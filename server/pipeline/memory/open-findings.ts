// Which of a branch's open findings a review has to account for.

import type { Cluster } from "#server/pipeline/cluster.ts";
import { atEachPlace, isSamePlace, placesOf } from "#server/pipeline/match/places.ts";
import { isAtOrBeneath } from "#server/pipeline/target/paths.ts";
import type { Target } from "#server/pipeline/target/target.ts";
import type { Place } from "#server/schema/finding.ts";
import type { DismissedFinding, Memory, OpenFinding } from "#server/schema/memory.ts";
import { type Anchors, isSameCode } from "./anchors.ts";
import { coversPriority } from "./dismissals.ts";
import type { PastLocator, Placed } from "./past-findings.ts";

export interface PlacedOpen {
  /** One for each of its places. */
  places: Placed[];
  /** Its finding is at today's places. */
  open: NonNullable<Cluster["open"]>;
}

interface Tools {
  target: Target;
  locator: PastLocator;
  anchors: Anchors;
}

export async function openFindingsIn(memory: Memory, tools: Tools): Promise<PlacedOpen[]> {
  const { target, locator, anchors } = tools;
  const files = new Set(
    target.coverage.filter(({ state }) => state !== "skipped").map(({ path }) => path),
  );
  const lastRound = new Set(memory.lastRound.map(({ identity }) => identity));
  const dismissals = Map.groupBy(memory.dismissals, ({ identity }) => identity);

  const isInTarget = (path: string | undefined): boolean =>
    path !== undefined &&
    (files.has(path) ||
      target.directories.some((directory) => isAtOrBeneath(path, directory)) ||
      Boolean(target.material.piped?.includes(path)));

  const account = async (open: OpenFinding): Promise<PlacedOpen[]> => {
    const { finding, fingerprint, citesTarget, raisedBy, closed } = open;
    const cited = withoutDismissed(finding, dismissals.get(finding.identity) ?? []);

    // One that cited a caller outside the change, or no file, belongs to the change that raised it.
    const targetUnchanged = fingerprint !== undefined && fingerprint === target.summary.fingerprint;
    const belongs =
      targetUnchanged ||
      cited.some((one) => isInTarget(locator.pathOf(one))) ||
      (!citesTarget && (lastRound.has(finding.identity) || raisedBy?.some(isInTarget)));
    if (closed && !targetUnchanged && !(belongs && (await mayBeUndone(open, tools)))) return [];

    // Code may have moved into the target from a file that is not in it.
    const moved = closed ? [] : await Promise.all(cited.map((one) => locator.follow(one, files)));
    if (!belongs && !moved.some(Boolean)) return [];
    const all = await Promise.all(cited.map((one, index) => moved[index] ?? locator.place(one)));

    // It stays open on unchanged code for as long as one of its places does.
    const unchanged = all.filter(({ codeUnchanged }) => codeUnchanged || targetUnchanged);
    const codeUnchanged = unchanged.length > 0;
    const places = codeUnchanged ? unchanged : all;
    const [first, ...alsoAt] = places.flatMap(({ past, path, location }) =>
      placesOf({ ...past, path, location }),
    );
    if (!first || (closed && !codeUnchanged)) return [];

    const isAsSuggested = targetUnchanged && isSamePlace(first, finding);
    const current = await anchors.anchored({
      ...finding,
      ...first,
      alsoAt: alsoAt.length > 0 ? alsoAt : undefined,
      suggestion: isAsSuggested ? finding.suggestion : undefined,
    });
    return [{ places, open: { ...open, finding: current, codeUnchanged, targetUnchanged } }];
  };

  return (await Promise.all(memory.open.map(account))).flat();
}

/** Of a closed finding. Whether its own lines are back is checked once it is placed. */
async function mayBeUndone(
  { closed, finding }: OpenFinding,
  { locator, anchors }: Tools,
): Promise<boolean> {
  if (closed !== "file_changed") return closed === "code_changed";

  const today = await anchors.fileHash({ ...finding, path: locator.pathOf(finding) });
  return today !== undefined && today === finding.fileHash;
}

/**
 * The finding at each place where it was not dismissed as it stood. If dismissed code has changed
 * since, only a new report brings it back.
 */
export function withoutDismissed(
  finding: OpenFinding["finding"],
  dismissals: DismissedFinding[],
): OpenFinding["finding"][] {
  const covering = dismissals.filter((one) => coversPriority(one, finding, finding.priority));
  const dismissed = covering.flatMap(placesOf);

  // Several places may hold the same code, and then only the lines tell them apart.
  const isAt = (one: Place, place: Place): boolean =>
    isSameCode(one, place) &&
    ((place.surroundings?.copies ?? 1) > 1 ? isSamePlace(one, place) : one.path === place.path);

  return atEachPlace(finding).filter((place) => !dismissed.some((one) => isAt(one, place)));
}
