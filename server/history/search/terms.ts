// The terms of the search index. Stored text and search text are split by the same rules. A word
// holds only letters and digits, so nothing that a user types can reach FTS5 as syntax.

import { hash } from "node:crypto";

/** These scripts put no spaces between words, so each character is a word and a run is a phrase. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{sc=${script}}`)
  .join("");

const WORD = new RegExp(String.raw`[${UNSPACED}]|[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]{1,64}`, "gv");
const ACCENT = /[\u0300-\u036f\ufe00-\ufe0f]/g;
const CAMEL_CASE_BOUNDARY = /(?<=[\p{Ll}\p{N}])(?=\p{Lu}\p{L})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu;

/** Letters that Unicode does not decompose, with their usual ASCII spellings. */
const PLAIN: Record<string, string> = {
  ß: "ss",
  ς: "σ",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  æ: "ae",
  œ: "oe",
};
const SPECIAL = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

export function wordsOf(text: string): string[] {
  const folded = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(ACCENT, "")
    .normalize("NFC")
    .replace(SPECIAL, (letter) => PLAIN[letter] ?? letter);

  return folded.match(WORD) ?? [];
}

/** `parseHTTPReply` as `parse HTTP Reply`. */
export function splitCamelCase(text: string): string {
  return text.replace(CAMEL_CASE_BOUNDARY, " ");
}

/** The words of a text, and then again those of its identifiers, part by part. */
export function termsOf(text: string): string[] {
  const identifiers = text
    .split(/\s+/)
    .filter((run) => /.\p{Lu}/u.test(run))
    .map(splitCamelCase)
    .filter((run) => run.includes(" "));

  return wordsOf(`${text} ${identifiers.join(" ")}`);
}

/** Filters are terms of the index too, so any mix of filters and words is one look-up. */
export const TAGGED = ["repository", "branch", "status", "mode", "model"] as const;

/** Every review has it. No word begins with an underscore. */
export const EVERY_REVIEW = "_all";

/** The reviews that `eval` ran have it. */
export const EVALUATION = "_evaluation";

export function tagOf(filter: (typeof TAGGED)[number], value: string): string {
  return `_${hash("sha256", `${filter} ${foldName(value)}`).slice(0, 20)}`;
}

export function foldName(name: string): string {
  return name.trim().normalize("NFC").toLowerCase();
}
