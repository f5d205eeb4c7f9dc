import type { Command } from "commander";
import { toThinkingLevel } from "#server/config/model-spec.ts";
import {
  CONSENSUS_POLICIES,
  THINKING_LEVELS,
  type ThinkingLevel,
  TOOL_NAMES,
} from "#server/schema/vocabulary.ts";
import { oneOf, positiveInteger, text, texts } from "./parser.ts";

export function addReviewerFlags(parser: Command): void {
  parser
    .optionsGroup("Reviewer:")
    .option("--mode <name>", "code (default), plan or challenge", text)
    .option("--model <provider/id[:thinking]>", "Default: your setting, then Pi's default", text)
    .option("--provider <name>", "The provider of a model that is named without one", text)
    .option("--thinking <level>", THINKING_LEVELS.join(", "), thinkingLevel)
    .option("--model-manifest <file>", "Describes a model that Pi does not know", text)
    .option("--skill <path>", "A skill for reviewers to follow; repeatable", texts)
    .option("--tools <csv>", `Only these of ${TOOL_NAMES.join(",")}`, text);
}

/** A level, or an alias of one. */
export function thinkingLevel(word: string): ThinkingLevel {
  return toThinkingLevel(word) ?? oneOf(THINKING_LEVELS)(word);
}

export function addPanelFlags(parser: Command): void {
  parser
    .optionsGroup("Panel:")
    .option("--reviewers <1-8>", "How many reviewers; 1 overrides a default panel", positiveInteger)
    .option("--panel <name>", "A named panel, such as code-experts", text)
    .option("--fallback-panel <name>", "The panel if no policy or setting says who reviews", text)
    .option("--reviewer-model <id=model>", "One reviewer's own model; repeatable", texts)
    .option("--concurrency <n>", "How many reviewers run at once (all)", positiveInteger);
  addConsensusFlags(parser);
}

export function addConsensusFlags(parser: Command): Command {
  return parser
    .option("--consensus <policy>", CONSENSUS_POLICIES.join(", "), oneOf(CONSENSUS_POLICIES))
    .option("--min-agree <n>", "The votes that a quorum needs (2)", positiveInteger)
    .option("--consensus-model <model>", "The adjudicator, which matches doubtful findings", text)
    .option("--no-adjudicator", "Leave doubtful findings apart");
}
