// Escapes untrusted text for Markdown. Code stays code, and all the rest stays plain text.

import { oneLine } from "./wording.ts";

const FENCED = /^ *```[^`\n]*\n([\s\S]*?)\n *``` *$/m;
const CODE_SPAN = /(?<!`)(`[^`]+`)(?!`)/;

/** In order: a later rule must not undo an earlier one. */
const ESCAPES: [pattern: RegExp, replacement: string][] = [
  [/[\\`*[\]|~]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, "\\$&"],
  [/&(?=#?\w+;)/g, "&amp;"],
  [/</g, "&lt;"],
  // A bare URL would swallow the backtick after it, and so turn code back into markup.
  [/:(?=\/\/)|(?<=www)\./gi, "\\$&"],
  // A forge finds mentions and issue numbers after it has undone escapes. A zero-width space lasts.
  [/@(?=[\w.])|(?<!&)[#!](?=\d)/g, "$&&#8203;"],
];

export function markdownLine(text: string): string {
  return oneLine(text)
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 === 1 ? part : escapeMarkup(part)))
    .join("")
    .replace(/^[#>+=:-]|(?<=^\d+)[.)](?= |$)/, "\\$&");
}

/** Its first line may follow other text, as after a label. */
export function markdownBlock(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .split(FENCED)
    .map((part, index) =>
      index % 2 === 1 ? fencedCode(part) : part.split("\n").map(markdownLine).join("\n"),
    )
    .join("")
    .trimEnd();
}

export function markdownCode(text: string): string {
  const ticks = "`".repeat(longestTicks(text) + 1);
  const padding = ticks.length > 1 ? " " : "";

  return ticks + padding + oneLine(text) + padding + ticks;
}

export function fencedCode(code: string, language = ""): string {
  const fence = "`".repeat(Math.max(3, longestTicks(code) + 1));
  return `\n${fence}${language}\n${code}\n${fence}`;
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

function escapeMarkup(text: string): string {
  return ESCAPES.reduce((safe, [pattern, replacement]) => safe.replace(pattern, replacement), text);
}
