// Gathers the material, the coverage and the findings into one list, in which each has a place.

import { type Run, runOfText, runsOf } from "#app/_code/lines.ts";
import type { Finding } from "#server/schema/finding.ts";
import type { CoverageEntry, FileChange, Material } from "#server/schema/target.ts";

/** What a cluster and a single reviewer's finding have in common. */
export type ShownFinding = Pick<Finding, "id" | "priority" | "path" | "location" | "unlocated">;

export interface ShownFile {
  /** Its path, or one of the two keys below. */
  key: string;
  name: string;
  kind: FileChange["status"] | "document" | "piped" | "listed" | "outside" | "general";
  previousPath?: string;
  note?: string;
  /** Present unless the reviewers were given it. */
  leftOut?: { state: "skipped" | "unseen"; reason?: string };
  runs: Run[];
  added: number;
  removed: number;
  findings: ShownFinding[];
}

export interface Filter {
  text: string;
  only?: "findings" | "left-out";
}

// No stored path begins with `./`.
const GENERAL = "./general";
const PIPED = "./piped";

const collator = new Intl.Collator("en", { numeric: true });

/** In the order of the tree. */
export function listFiles(
  material: Material,
  coverage: CoverageEntry[],
  findings: ShownFinding[],
): ShownFile[] {
  const files = new Map<string, ShownFile>();
  const open = (key: string, kind: ShownFile["kind"], fields?: Partial<ShownFile>): ShownFile => {
    const empty = { key, name: key, kind, runs: [], added: 0, removed: 0, findings: [] };
    const file = files.get(key) ?? { ...empty, ...fields };
    files.set(key, file);
    return file;
  };

  for (const change of material.changes) open(change.path, change.status, describe(change));
  for (const document of material.documents) {
    open(document.path, "document", { runs: runsOf(document) });
  }
  if (material.piped) {
    const grammar = /^(diff --git |--- .*\r?\n\+\+\+ )/m.test(material.piped) ? "diff" : "";
    open(PIPED, "piped", { name: "Piped text", runs: [runOfText(grammar, material.piped)] });
  }
  for (const { path, state, reason } of coverage) {
    open(path, "listed").leftOut = state === "reviewed" ? undefined : { state, reason };
  }

  const lonePiped = files.size === 1 ? files.get(PIPED) : undefined;
  const renamed = new Map([...files.values()].map((file) => [file.previousPath, file]));
  const homeOf = ({ path }: ShownFinding): ShownFile =>
    path === undefined
      ? (lonePiped ?? open(GENERAL, "general", { name: "General findings" }))
      : (files.get(path) ?? renamed.get(path) ?? open(path, "outside"));

  for (const finding of findings) homeOf(finding).findings.push(finding);
  return [...files.values()].sort(compareFiles);
}

export function matchesFilter(file: ShownFile, { text, only }: Filter): boolean {
  if (only === "findings" && file.findings.length === 0) return false;
  if (only === "left-out" && !file.leftOut) return false;

  const names = fold(`${file.name} ${file.previousPath ?? ""}`);
  return fold(text)
    .split(/\s+/)
    .every((word) => names.includes(word));
}

function fold(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function describe(change: FileChange): Partial<ShownFile> {
  const runs = runsOf(change);
  const lines = runs.flatMap((run) => run.lines);

  return {
    previousPath: change.previousPath,
    note: change.note,
    runs,
    added: lines.filter(({ kind }) => kind === "added").length,
    removed: lines.filter(({ kind }) => kind === "removed").length,
  };
}

/** What has no path comes first, and in each folder its folders come before its files. */
function compareFiles(one: ShownFile, other: ShownFile): number {
  const rank = ({ key }: ShownFile): number => [PIPED, GENERAL].indexOf(key);
  if (rank(one) !== rank(other)) return rank(other) - rank(one);

  const [own, others] = [one.key.split("/"), other.key.split("/")];
  for (const [depth, name] of own.entries()) {
    const otherName = others[depth] ?? "";
    const [isFolder, isOtherFolder] = [depth < own.length - 1, depth < others.length - 1];

    if (isFolder !== isOtherFolder) return isFolder ? -1 : 1;
    if (name !== otherName) return collator.compare(name, otherName) || (name < otherName ? -1 : 1);
  }
  return 0;
}
