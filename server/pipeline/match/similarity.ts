// How alike two findings are, in their words and in their places.

import type { Finding, Location } from "#server/schema/finding.ts";
import { type ParsedWording, parseWording, stemOf, type Term, type Wording } from "./words.ts";

export type { Wording };

export type Distance = "together" | "near" | "far";

export interface Comparison {
  /** From 0 to 1. */
  score: number;
  verdict: "same" | "doubtful" | "different";
}

interface Vector {
  weights: Map<string, number>;
  length: number;
}

/** Added to each squared length, so that two short texts need more in common than two long ones. */
const BREVITY_PENALTY = 3;
const REPEAT_WEIGHT = 0.7;

/** Two findings that are less similar than this have next to nothing in common. */
export const FAINT_SIMILARITY = 0.1;
/** The fault agreement at which two findings on the same code are the same. */
const SAME_FAULT = 0.6;
/** The similarity at which a title that only adds words to another still names the same fault. */
const SAME_WITH_LONGER_TITLE = 0.55;
/** What it adds to the fault agreement that each finding mentions the words of the other's title. */
const MENTION_WEIGHT = 0.25;
/** One other word in a title is usually a synonym, but may be the fault. */
const SWAPPED_WORD_PENALTY = 0.15;
/** So many terms in a row in both findings are quoted code or a template. */
const COPIED_RUN = 4;

/** Words that fit the title of any finding, and so name no fault. */
const FILLER = new Set(
  `add avoid bug call ensure fix function instead issue its lack method missing possible potential
  prevent problem rather so use when will`
    .split(/\s+/)
    .map(stemOf),
);

const CODE_NAME = /(?<=`)\w+(?=`)|\b\w+(?:\.\w+)+|\b\w*(?:_|[a-z][A-Z])\w*/g;

const TOGETHER_LINES = 5;
const NEAR_LINES = 40;

/** For each finding, by the set of body fields that the vector holds, as a bit mask. */
const vectors = new WeakMap<ParsedWording, Vector[]>();

/**
 * Whether two findings that cite the same code describe the same defect. A wrong "same" lets a
 * dismissal cover another defect, so similar words alone are only "doubtful".
 */
export function compareWording(one: Wording, other: Wording): Comparison {
  const [a, b] = [parseWording(one), parseWording(other)];
  if (a.rule && b.rule && a.rule !== b.rule) return { score: 0, verdict: "different" };
  if (a.titleKey === b.titleKey) return { score: 1, verdict: "same" };

  const score = textSimilarity(one, other);
  if (score < FAINT_SIMILARITY) return { score, verdict: "different" };

  const isAboutOtherCode =
    differByOneWord(a, b) && namesOwnCode(one, other) && namesOwnCode(other, one);
  const isSame =
    !areMessagesOfOneRule(one, other) && !isAboutOtherCode && nameSameFault(a, b, score);
  return { score, verdict: isSame ? "same" : "doubtful" };
}

/**
 * From 0 to 1: the cosine of their terms. Words that are common in a review keep their weight,
 * since those are the very words of the defects that reviewers agree on.
 */
export function textSimilarity(one: Wording, other: Wording): number {
  const [a, b] = [parseWording(one), parseWording(other)];
  const fields = comparedFields(a, b);
  return cosine(cachedVector(a, fields), cachedVector(b, fields));
}

/**
 * The similarity of two findings on nearby lines. They share the words that name that code whatever
 * they say of it, so half of the score is their agreement on the fault.
 */
export function nearbySimilarity(one: Wording, other: Wording): number {
  const [a, b] = [parseWording(one), parseWording(other)];
  const similarity = textSimilarity(one, other);
  if (similarity < FAINT_SIMILARITY) return similarity;

  const fields = comparedFields(a, b);
  const haveBodies = [a, b].every((each) => termsIn(each, fields).length > each.title.length);
  if (!haveBodies) return titleMentions(a, b) === 1 ? Math.max(similarity, SAME_FAULT) : similarity;

  const blended = (similarity + faultAgreement(a, b)) / 2;
  return differByOneWord(a, b) ? Math.max(blended, similarity - SWAPPED_WORD_PENALTY) : blended;
}

/** But for case, punctuation and spacing. */
export function haveEqualTitles(one: Wording, other: Wording): boolean {
  return parseWording(one).titleKey === parseWording(other).titleKey;
}

/** A rule's messages differ only in what they are about, so any difference makes two defects. */
export function areMessagesOfOneRule(one: Wording, other: Wording): boolean {
  const [a, b] = [parseWording(one), parseWording(other)];
  return a.rule !== undefined && a.rule === b.rule && a.body[0]?.text === b.body[0]?.text;
}

/** 0 for ranges that overlap, 1 for ranges that touch. */
export function gapBetween(one: Location, other: Location): number {
  return Math.max(
    0,
    one.startLine - (other.endLine ?? other.startLine),
    other.startLine - (one.endLine ?? one.startLine),
  );
}

export function distanceBetween(one: Location, other: Location): Distance {
  const gap = gapBetween(one, other);

  if (gap <= TOGETHER_LINES) return "together";
  return gap <= NEAR_LINES ? "near" : "far";
}

/** Empty for a finding with no path. */
export function pathKey({ path = "" }: Pick<Finding, "path">): string {
  return path
    .normalize()
    .toLowerCase()
    .replace(/^["'`]+|["'`]+$/g, "")
    .replace(/^(\.\/)+/, "");
}

function nameSameFault(a: ParsedWording, b: ParsedWording, similarity: number): boolean {
  if (titleMentions(a, b) === 1) return true;
  if (similarity < SAME_FAULT - MENTION_WEIGHT) return false;

  if (similarity >= SAME_WITH_LONGER_TITLE && (extendsTitle(a, b) || extendsTitle(b, a)))
    return true;
  return faultAgreement(a, b) >= SAME_FAULT;
}

/** As "Escape user.name" does beside "Escape user.bio", however each finding mentions the other. */
function namesOwnCode({ summary }: Wording, other: Wording): boolean {
  const title = other.summary.toLowerCase();
  return (summary.match(CODE_NAME) ?? []).some((name) => !title.includes(name.toLowerCase()));
}

function differByOneWord(a: ParsedWording, b: ParsedWording): boolean {
  return ownTitleTerms(a, b).length <= 1 && ownTitleTerms(b, a).length <= 1;
}

/** The longer title holds all of the shorter one, which is at least two thirds of it. */
function extendsTitle(longer: ParsedWording, shorter: ParsedWording): boolean {
  const added = ownTitleTerms(longer, shorter).length;
  return ownTitleTerms(shorter, longer).length === 0 && 3 * added <= longer.title.length;
}

/**
 * How far two findings agree beyond their subject. The words of both titles may only name the code,
 * as in "Limit the users query" and "Escape the users query". So they are left out, as is any text
 * that both copied, and the rest is compared.
 */
function faultAgreement(a: ParsedWording, b: ParsedWording): number {
  const mentions = titleMentions(a, b);
  const inTitle = stemsOf(b.title);
  const subject = stemsOf(a.title.filter(({ stem }) => inTitle.has(stem)));
  const fields = comparedFields(a, b);
  const [one, other] = [termsIn(a, fields), termsIn(b, fields)];

  const restOf = (terms: Term[], rival: Term[]): Vector =>
    vectorOf(withoutCopiedRuns(terms, rival).filter(({ stem }) => !subject.has(stem)));
  const agreement = cosine(restOf(one, other), restOf(other, one)) + MENTION_WEIGHT * mentions;

  return mentions === 1 ? Math.max(agreement, SAME_FAULT) : agreement;
}

/** From 0 to 1: how much of what only one title says is somewhere in the other finding. */
function titleMentions(a: ParsedWording, b: ParsedWording): number {
  const share = (own: ParsedWording, other: ParsedWording): number => {
    if (own.title.every(({ stem }) => FILLER.has(stem))) return 0;

    const terms = ownTitleTerms(own, other);
    const mentioned = terms.filter(({ stem }) => other.stems.has(stem));
    return terms.length > 0 ? mentioned.length / terms.length : 1;
  };

  return (share(a, b) + share(b, a)) / 2;
}

/** An identifier counts by its parts here, since the other may spell it out in words. */
function ownTitleTerms(own: ParsedWording, other: ParsedWording): Term[] {
  const shared = stemsOf(other.title);
  return own.title.filter(({ stem }) => !shared.has(stem) && !FILLER.has(stem) && stem[0] !== "#");
}

function withoutCopiedRuns(terms: Term[], other: Term[]): Term[] {
  const copied = new Set<number>();

  for (const [start, { stem }] of terms.entries()) {
    for (let at = 0; at < other.length; at++) {
      if (other[at]?.stem !== stem) continue;

      let length = 1;
      while (length < COPIED_RUN && isSameTerm(terms[start + length], other[at + length])) length++;
      if (length < COPIED_RUN) continue;

      for (let offset = 0; offset < length; offset++) copied.add(start + offset);
      break;
    }
  }

  return terms.filter((_, index) => !copied.has(index));
}

function isSameTerm(one: Term | undefined, other: Term | undefined): boolean {
  return one !== undefined && one.stem === other?.stem;
}

/** A bit for each body field. One that both have word for word, under two titles, is a template. */
function comparedFields(a: ParsedWording, b: ParsedWording): number {
  return a.body.reduce((mask, { text }, index) => {
    const isTemplate = text === b.body[index]?.text && a.titleKey !== b.titleKey;
    return isTemplate ? mask : mask | (1 << index);
  }, 0);
}

function termsIn({ title, body }: ParsedWording, fields: number): Term[] {
  return title.concat(...body.map(({ terms }, index) => (fields & (1 << index) ? terms : [])));
}

function stemsOf(terms: Term[]): Set<string> {
  return new Set(terms.map(({ stem }) => stem));
}

function cachedVector(wording: ParsedWording, fields: number): Vector {
  const known = vectors.get(wording) ?? [];
  if (known.length === 0) vectors.set(wording, known);

  known[fields] ??= vectorOf(termsIn(wording, fields));
  return known[fields];
}

function vectorOf(terms: Term[]): Vector {
  const weights = new Map<string, number>();
  let squares = BREVITY_PENALTY;

  for (const [stem, uses] of Map.groupBy(terms, (term) => term.stem)) {
    const heaviest = uses.reduce((most, { weight }) => Math.max(most, weight), 0);
    const weight = heaviest * (1 + REPEAT_WEIGHT * Math.log(uses.length));
    weights.set(stem, weight);
    squares += weight ** 2;
  }

  return { weights, length: Math.sqrt(squares) };
}

function cosine(one: Vector, other: Vector): number {
  let product = 0;
  for (const [stem, weight] of one.weights) product += weight * (other.weights.get(stem) ?? 0);

  return product / (one.length * other.length);
}
