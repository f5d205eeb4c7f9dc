import { hash } from "node:crypto";
import { type Cluster, failsByVote, isUrgentWithoutQuorum } from "#server/pipeline/cluster.ts";
import type { StageContext } from "#server/pipeline/context.ts";
import { isSettledByReviewers } from "#server/pipeline/gate/concerns.ts";
import { atEachPlace } from "#server/pipeline/match/places.ts";
import type { Finding } from "#server/schema/finding.ts";
import type { DismissedFinding, Memory, PastFinding } from "#server/schema/memory.ts";
import { Anchors } from "./anchors.ts";
import {
  assignDismissals,
  coversPlaces,
  coversPriority,
  type DismissalMatch,
} from "./dismissals.ts";
import { settleDoubts } from "./doubts.ts";
import { openFindingsIn, type PlacedOpen } from "./open-findings.ts";
import { type Candidate, PastIndex, PastLocator, type Placed } from "./past-findings.ts";
import { createReconciler } from "./reconcile.ts";

interface Match extends Candidate {
  cluster: Cluster;
}

/**
 * Gives each cluster its identity, standing and dismissal, and adds a cluster with no members for
 * each earlier finding that this review has to account for and does not report.
 */
export async function remember(
  given: Cluster[],
  memory: Memory,
  context: StageContext,
): Promise<Cluster[]> {
  const { target, request } = context;
  if (!target) return given;

  const anchors = new Anchors(target);
  const locator = new PastLocator(target, anchors);
  const reported = await Promise.all(
    given.map(async (cluster) => ({
      ...cluster,
      finding: await anchors.anchored(cluster.finding),
    })),
  );

  const open =
    request.carryOver === false ? [] : await openFindingsIn(memory, { target, locator, anchors });
  const openPlaces = open.flatMap(({ places }) => places);
  const paths = new Set([
    ...reported.flatMap((cluster) => wordingsOf(cluster).map(({ path }) => path)),
    ...openPlaces.map(({ path }) => path),
  ]);
  const dismissedPlaces = await placeDismissed(memory, locator, paths);
  const dismissed = new PastIndex(dismissedPlaces);
  const seen = new PastIndex(await placeSeen(memory, locator, paths));

  // A teammate's dismissal, or an imported one, has an identity that no review here has given.
  const local = new Set(memory.findings.map(({ identity }) => identity));
  const isForeign = ({ placed }: Candidate): boolean => !local.has(placed.past.identity);

  const dismissalMatches = matchAll(reported, dismissed);
  const openMatches = matchAll(reported, new PastIndex(openPlaces));
  const doubts = doubtsOf({ dismissalMatches, openMatches, isForeign }, context);
  const settled = await settleDoubts(doubts, context);
  const clearOf = <Found extends Match>(matches: Found[]): Found[] =>
    matches.filter((match) => match.isClear || settled.has(match));

  const identities = assignIdentities([
    ...clearOf(dismissalMatches),
    ...clearOf(openMatches),
    ...clearOf(matchAll(reported, seen)),
  ]);
  const taken = new Set(identities.values());
  const hadGone = goneBefore(memory);
  const unreported = open
    .filter(({ open }) => !taken.has(open.finding.identity))
    .map((one) => toCluster(one, hadGone(one.open.finding.identity)));

  const openByIdentity = new Map(open.map(({ open }) => [open.finding.identity, open]));
  const reconcile = createReconciler({
    openByIdentity,
    openOnBranch: memory.open,
    identities,
    matches: openMatches,
    clearMatches: clearOf(openMatches),
    hasAdjudicator: context.adjudicator !== undefined,
  });

  const dismissedByIdentity = Map.groupBy(dismissedPlaces, ({ past }) => past.identity);
  const dismissals = assignDismissals(
    clearOf([...dismissalMatches, ...matchAll(unreported, dismissed)]).filter((match) => {
      const identity = identities.get(match.cluster) ?? match.cluster.open?.finding.identity;
      const isOther = identity !== undefined && identity !== match.placed.past.identity;
      const places = dismissedByIdentity.get(match.placed.past.identity) ?? [];
      const isWhole = coversPlaces(places, reconcile(match.cluster), match.cluster.priority);
      return isCovered(match) && isWhole && (!isOther || isForeign(match));
    }),
  );

  const used = new Set([...local, ...taken, ...openByIdentity.keys()]);
  for (const { identity } of memory.dismissals) used.add(identity);

  const recognised = reported.map((cluster): Cluster => {
    const known = identities.get(cluster);
    const finding: Finding = {
      ...reconcile(cluster),
      identity: known ?? newIdentity(cluster.finding, used),
      standing: known ? "still_open" : "new",
      cameBack: known ? hadGone(known) : undefined,
      dismissal: dismissals.get(cluster),
    };

    return { ...cluster, finding, open: known ? stillOpen(cluster, known) : undefined };
  });

  /** A merge puts earlier results to the vote, and a finding that was never confirmed gets a new one. */
  function stillOpen({ votes, priority }: Cluster, identity: string): Cluster["open"] {
    const found = openByIdentity.get(identity);
    if (!found || request.job.kind === "merge") return undefined;

    const isAsSevere = votes.length > 0 && priority <= found.finding.priority;
    return isAsSevere && !found.failedGate ? undefined : found;
  }

  const accounted = new Set([...taken, ...openByIdentity.keys()]);
  return [
    ...recognised,
    ...unreported.filter((cluster) => !dismissals.has(cluster)),
    ...(await goneSinceLastRound(memory, accounted, locator)),
  ];
}

async function placeDismissed(
  { dismissals }: Memory,
  locator: PastLocator,
  paths: Set<string | undefined>,
): Promise<Placed<DismissedFinding>[]> {
  const placed = await Promise.all(
    dismissals.flatMap(atEachPlace).map((one) => locator.placeAmong(one, paths)),
  );
  return placed.filter((one) => one !== undefined);
}

async function placeSeen(
  { findings, lastRound }: Memory,
  locator: PastLocator,
  paths: Set<string | undefined>,
): Promise<Placed[]> {
  const all = [...lastRound.filter(hasIdentity), ...findings].flatMap<PastFinding>(atEachPlace);
  const keyOf = ({ identity, path, anchor, summary }: PastFinding): string =>
    `${identity} ${path} ${anchor} ${summary}`;
  const newest = [...Map.groupBy(all, keyOf).values()].flatMap(([first]) => first ?? []);

  return Promise.all(
    newest.filter((one) => paths.has(locator.pathOf(one))).map((one) => locator.place(one)),
  );
}

function matchAll<Past extends PastFinding>(
  clusters: Cluster[],
  index: PastIndex<Past>,
): (Candidate<Past> & { cluster: Cluster })[] {
  return clusters.flatMap((cluster) =>
    index.candidates(wordingsOf(cluster)).map((candidate) => ({ ...candidate, cluster })),
  );
}

function wordingsOf({ finding, members }: Cluster): [Finding, ...Finding[]] {
  const reports = members.length > 1 ? members.map((member) => member.finding) : [];
  return [finding, ...atEachPlace(finding).slice(1), ...reports.flatMap(atEachPlace)];
}

function isCovered({ cluster, placed }: DismissalMatch): boolean {
  return placed.codeUnchanged && coversPriority(placed.past, cluster.finding, cluster.priority);
}

/** The doubtful matches that could keep a finding from failing the gate, or from doing so twice. */
function doubtsOf(
  found: {
    dismissalMatches: DismissalMatch[];
    openMatches: Match[];
    isForeign(match: Candidate): boolean;
  },
  context: StageContext,
): Match[] {
  const { dismissalMatches, openMatches, isForeign } = found;
  const { request } = context;
  if (isSettledByReviewers(context)) return [];

  const covering = dismissalMatches.filter(isCovered);
  const clear = [...dismissalMatches, ...openMatches].filter(({ isClear }) => isClear);
  const dismissed = new Set(
    covering.filter(({ isClear }) => isClear).map(({ cluster }) => cluster),
  );
  const known = new Set(clear.map(({ cluster }) => cluster));
  const taken = new Set(clear.map(({ placed }) => placed.past.identity));

  const mayFail = (cluster: Cluster): boolean =>
    failsByVote(cluster, request) || isUrgentWithoutQuorum(cluster, request);

  return [
    ...covering.filter(
      (match) =>
        mayFail(match.cluster) &&
        !dismissed.has(match.cluster) &&
        (isForeign(match) || !known.has(match.cluster)),
    ),
    ...openMatches.filter(
      ({ cluster, placed }) => !known.has(cluster) && !taken.has(placed.past.identity),
    ),
  ];
}

/** The best matches are assigned first, and no two clusters get one identity. */
function assignIdentities(matches: Match[]): Map<Cluster, string> {
  const identities = new Map<Cluster, string>();
  const taken = new Set<string>();

  // Of equal words, the one whose code is still in place is the likelier.
  const ordered = matches.toSorted(
    (a, b) => Number(b.placed.codeUnchanged) - Number(a.placed.codeUnchanged) || b.score - a.score,
  );
  for (const { cluster, placed } of ordered) {
    const { identity } = placed.past;
    if (identities.has(cluster) || taken.has(identity)) continue;

    identities.set(cluster, identity);
    taken.add(identity);
  }

  return identities;
}

/** From the finding itself, so that a machine with no history gives the same one again. */
function newIdentity({ path, summary, anchor }: Finding, used: Set<string>): string {
  for (let copy = 0; ; copy++) {
    const identity = hash("sha256", JSON.stringify([path, summary, anchor, copy])).slice(0, 16);
    if (used.has(identity)) continue;

    used.add(identity);
    return identity;
  }
}

/** Whether a known defect was closed or, if it was never open, missing from the last round. */
function goneBefore({ open, lastRound }: Memory): (identity: string) => true | undefined {
  const closed = new Map(open.map((one) => [one.finding.identity, one.closed !== undefined]));
  const reported = new Set(lastRound.map(({ identity }) => identity));

  return (identity) =>
    (!reported.has(identity) && (closed.get(identity) ?? reported.size > 0)) || undefined;
}

function toCluster({ open }: PlacedOpen, cameBack: true | undefined): Cluster {
  const { finding } = open;
  return { ...withoutMembers({ ...finding, standing: "still_open", cameBack }), open };
}

function withoutMembers(finding: Finding): Cluster {
  return { members: [], votes: [], finding, priority: finding.priority };
}

/** What the last round reported, and this one neither reports nor has to account for. */
async function goneSinceLastRound(
  { lastRound, dismissals, open }: Memory,
  accounted: Set<string>,
  locator: PastLocator,
): Promise<Cluster[]> {
  const dismissed = new Set(dismissals.map(({ identity }) => identity));
  const isOpen = new Set(open.flatMap(({ finding, closed }) => (closed ? [] : finding.identity)));
  const gone: Cluster[] = [];

  for (const finding of lastRound.filter(hasIdentity)) {
    if (accounted.has(finding.identity)) continue;

    // Nobody needs to hear that a dismissed finding, on the same code, was not raised again.
    const isDismissed = finding.dismissal || dismissed.has(finding.identity);
    const wasOpen = isOpen.has(finding.identity);
    // Placing a finding reads its file, which only these two kinds need.
    const codeUnchanged = (isDismissed || wasOpen) && (await locator.place(finding)).codeUnchanged;
    if (isDismissed && codeUnchanged) continue;

    gone.push(
      withoutMembers({
        ...finding,
        standing: undefined,
        cameBack: undefined,
        dismissal: undefined,
        suggestion: undefined,
        // As when its file was reverted, and so has left the target. That closes it.
        codeChanged: wasOpen && !codeUnchanged ? true : undefined,
      }),
    );
  }

  return gone;
}

function hasIdentity(finding: Finding): finding is Finding & { identity: string } {
  return finding.identity !== undefined;
}
