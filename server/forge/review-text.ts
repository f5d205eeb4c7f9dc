// The Markdown that is posted.

import { agentPrompt } from "#server/report/agent-prompt.ts";
import {
  byImportance,
  describeOtherPlaces,
  failsGate,
  isAdvisory,
  type Listed,
  remarksOn,
  unverifiedNotice,
} from "#server/report/findings.ts";
import { closingBlocks, joinWithin, openingBlocks } from "#server/report/markdown.ts";
import {
  fencedCode,
  markdownBlock,
  markdownCode,
  markdownLine,
} from "#server/report/markdown-text.ts";
import { plainText } from "#server/report/plain-text.ts";
import { withoutPriorityTag } from "#server/report/priority.ts";
import { listItem } from "#server/report/sections.ts";
import {
  clip,
  countOf,
  formatPlace,
  isPanelRecord,
  placementNote,
} from "#server/report/wording.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import {
  headerOf,
  type Memo,
  nameOfMemo,
  type OpenList,
  summaryHeader,
  toMemo,
  withoutHeader,
} from "./markers.ts";

/** GitHub refuses a longer body, and GitLab takes more. Its limit is in characters, so counting bytes is safe. */
const MAX_BODY_BYTES = 65_536;
const MAX_PARAGRAPH_LENGTH = 8000;
const MAX_TITLE_LENGTH = 300;
const MAX_PROMPT_LENGTH = 12_000;
/** For all the memos of a summary together. */
const MAX_MEMOS_LENGTH = 24_000;

const RETIRED_NOTICE = /^> \*\*(?:No longer reported|Dismissed)\b.*\s*/;
/** GitLab runs a line such as `/merge`, and some of its versions do so even inside a code block. */
const QUICK_ACTION = /^[ \t]*(?=\/\w+(?:\s|$))/gm;
const ZERO_WIDTH_SPACE = "\u200b";

export interface BodyContent {
  record: ReviewRecord;
  /** With the dismissals made since the review. */
  findings: Listed[];
  /** Earlier comments that stay as they are, since this review says nothing about them. */
  unchecked: { path: string }[];
  /** The memos of the earlier summary that a comment names. They stay, or its dismissal would end. */
  namedMemos: Memo[];
  open: OpenList;
}

export function isRetired(body: string): boolean {
  return RETIRED_NOTICE.test(withoutHeader(body));
}

/** `inline` are those of the findings that have a comment of their own. */
export function reviewBody(
  { record, findings, unchecked, namedMemos, open }: BodyContent,
  inline: Set<Listed>,
): string {
  const failing = byImportance(findings).filter((one) => failsGate(one) && !one.dismissal);
  const threadless = failing.filter((finding) => !inline.has(finding));
  const memos = new Map(threadless.map((finding) => [finding, toMemo(finding, record) ?? ""]));
  const kept = memosThatFit([...namedMemos, ...memos.values()]);

  const groups = Map.groupBy(findings, (finding) => {
    if (finding.dismissal) return "Dismissed";
    if (finding.preExisting) return "Pre-existing findings, which do not block";
    if (isAdvisory(finding)) return "Advisories, which do not block";
    return inline.has(finding) ? "Findings in the comments" : "Findings with no line to comment on";
  });

  const sections = [...groups].flatMap(([title, members]) => [
    `## ${title}`,
    ...members.map((finding) => {
      const place = formatPlace(finding);
      const heading = `${markdownLine(finding.id)} ${titleOf(finding)}${place ? ` (${markdownCode(place)})` : ""}`;
      const memo = memos.get(finding);
      const hint =
        memo && kept.includes(memo)
          ? [dismissalHint(`comment \`pi-review dismiss ${nameOfMemo(memo)} <reason>\``)]
          : [];
      return listItem(
        [heading, ...(inline.has(finding) ? [] : paragraphsOf(finding)), ...hint].join("\n\n"),
      );
    }),
  ]);

  const commit = record.target.headCommit?.slice(0, 7) ?? "";
  const notice = unverifiedNotice(record);
  const summary = !isPanelRecord(record) && record.summary;
  const questions = isPanelRecord(record) ? [] : (record.questions ?? []);
  const [heading = "", ...opening] = openingBlocks(record);

  return toBody([
    summaryHeader(kept, open),
    `${heading.replace("# Review", "## pi-review")} at ${markdownCode(commit)}`,
    ...opening,
    notice && `> ${markdownLine(notice)}`,
    unchecked.length > 0 && `> ${uncheckedNotice(unchecked)}`,
    summary && paragraph(summary),
    ...questions.map((question) => `**Question:** ${paragraph(question)}`),
    ...sections,
    ...closingBlocks(record),
    failing.length > 0 && foldedPrompt(record, failing),
  ]);
}

/** It leaves out what differs from one review to the next, so that it is seldom rewritten. */
export function commentBody(
  finding: Listed,
  { header, label, canDismiss }: { header: string; label?: string; canDismiss: boolean },
): string {
  const paragraphs = paragraphsOf({ ...finding, carriedFrom: undefined }, label);
  const hint = canDismiss && dismissalHint("reply `pi-review dismiss <reason>`");
  return toBody([header, titleOf(finding), ...paragraphs, hint]);
}

/** An earlier comment, under a line that says why it no longer counts. */
export function retiredBody(body: string, { dismissal }: Partial<Listed> = {}): string {
  const words = withoutHeader(body);
  if (!dismissal && isRetired(body)) return body;

  const notice = dismissal
    ? `**Dismissed${dismissal.by ? ` by ${markdownLine(dismissal.by)}` : ""}:** ${markdownLine(dismissal.reason || "no reason given")}`
    : "**No longer reported** by the latest review.";
  return toBody([
    headerOf(body).trimEnd(),
    `> ${notice}`,
    words.replace(RETIRED_NOTICE, "").trimEnd(),
  ]);
}

function uncheckedNotice(comments: BodyContent["unchecked"]): string {
  const paths = [...new Set(comments.map(({ path }) => path))].map(markdownCode);
  return `**Not checked again:** ${countOf(comments.length, "earlier comment")}, on ${paths.join(", ")}.`;
}

function memosThatFit(memos: Memo[]): Memo[] {
  let length = 0;

  return [...new Set(memos)].filter((memo) => {
    length += memo.length;
    return memo && length <= MAX_MEMOS_LENGTH;
  });
}

function dismissalHint(how: string): string {
  return `<sub>If this is wrong, ${how} and run the check again.</sub>`;
}

/** As many of the findings as fit. It names the repository, and not a folder of this computer. */
function foldedPrompt(record: ReviewRecord, findings: Listed[]): string | undefined {
  const { pullRequest, repository } = record.target;
  const shown = {
    ...record,
    target: { ...record.target, root: pullRequest?.repository ?? repository?.name ?? "" },
  };
  const promptOf = (count: number): string =>
    agentPrompt(shown, findings.slice(0, count)).trimEnd();

  let count = 0;
  while (count < findings.length && promptOf(count + 1).length <= MAX_PROMPT_LENGTH) count++;
  if (count === 0) return undefined;

  const title = `Prompt for a coding agent${count < findings.length ? `, with the first ${count}` : ""}`;
  return `<details><summary>${title}</summary>\n${fencedCode(withoutMentions(promptOf(count)), "text")}\n\n</details>`;
}

/** The prompt is there to be copied, perhaps into another comment. The code in it stays as it is. */
function withoutMentions(text: string): string {
  return text.replace(/(`+)[^`].*?\1|(?<!\w)@(?=\w)/gs, (found) =>
    found === "@" ? `@${ZERO_WIDTH_SPACE}` : found,
  );
}

function withoutActions(text: string): string {
  return text.replace(QUICK_ACTION, `$&${ZERO_WIDTH_SPACE}`);
}

function titleOf({ priority, summary }: Listed): string {
  return `**P${priority}: ${markdownLine(clip(withoutPriorityTag(summary), MAX_TITLE_LENGTH))}**`;
}

/** With a label, a suggestion is one that the forge offers to commit. */
function paragraphsOf(finding: Listed, label = ""): string[] {
  const { evidence, impact, recommendation, suggestion, alsoAt } = finding;
  const code =
    suggestion && fencedCode(suggestion, withoutActions(suggestion) === suggestion ? label : "");
  const labelled = [
    ["Impact", impact],
    ["Recommendation", recommendation],
    ["Note", placementNote(finding)],
    ["Reviewers", "confirmed" in finding && finding.supportingReviewerIds.join(", ")],
    ...remarksOn({ ...finding, standing: undefined }),
  ] as const;

  return [
    paragraph(evidence),
    ...labelled.flatMap(([label, text]) => (text ? `**${label}:** ${paragraph(text)}` : [])),
    alsoAt ? `**Also at:** ${describeOtherPlaces(finding, markdownCode)}` : "",
    code ? `**Suggestion** for ${markdownCode(formatPlace(finding) ?? "")}:\n${code}` : "",
  ].filter(Boolean);
}

function paragraph(text: string): string {
  return markdownBlock(clip(text, MAX_PARAGRAPH_LENGTH));
}

function toBody(blocks: (string | false | undefined)[]): string {
  const texts = blocks.flatMap((block) => (block ? withoutActions(plainText(block)) : []));
  return joinWithin(texts, MAX_BODY_BYTES).trimEnd();
}
