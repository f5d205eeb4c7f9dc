import type { ConsensusPolicy } from "#server/schema/vocabulary.ts";
import type { Language } from "./language.ts";

const ENGLISH = {
  usage: "Usage",
  usageTail: "[flags] [--] <target>",
  wizard: "Choose step by step",
  catalogue: "List the models",
  noTarget: "nothing to review: no target was given.",
  noTargetFix:
    "Name a change (--uncommitted, --base, --commit) or a file (@path), or write a request.",
  noWizard: "the wizard needs Pi's interactive or RPC mode.",
  flagInTarget: (flag: string) =>
    `${flag} stands inside the target, so it is passed on as text. Flags go first.`,
  cancelled: "Cancelled. No review was started.",
  queued: "The review will start when the agent has finished its turn.",
  answerIn: "the user's language",

  mode: "What kind of review?",
  target: "What should be reviewed?",
  uncommitted: "Uncommitted changes",
  base: "All that differs from a branch",
  commit: "One commit",
  text: "Files or a request",
  askBase: "Which branch? (such as main)",
  askCommit: "Which commit? (such as HEAD)",
  askText: "@paths and instructions (such as @src/auth watch the token refresh)",

  goal: "How far should it go?",
  once: "One review",
  oneRound: "One review, then fix what blocks",
  untilClean: "Review and fix until clean",
  rounds: "At most how many rounds?",

  panel: "Who reviews?",
  single: "One reviewer",
  general: "Several general reviewers",
  count: "How many reviewers?",

  models: "Which models?",
  defaultModels: "The defaults",
  oneModel: "Choose one model",
  modelEach: "Choose a model for each reviewer",
  model: "Which model?",
  modelFor: (reviewer: string) => `Which model for ${reviewer}?`,
  whichModel: (name: string) => `Which model is "${name}"?`,
  thinking: (model: string) => `How hard should ${model} think?`,
  defaultThinking: "The default",
  suggested: "suggested",
  search: "Search…",
  askSearch: "Part of the name",
  searchKeys: "type to search  ↑↓ navigate  enter select  escape cancel",
  noMatch: "No match",

  consensus: "How many must agree on a finding?",
  minAgree: "How many votes make a quorum?",
  policies: {
    quorum: "A set number of reviewers",
    majority: "More than half",
    unanimous: "All of them",
    any: "One is enough",
  } satisfies Record<ConsensusPolicy, string>,
  confirm: "Start this review?",

  /** A flag that is not listed keeps the command line's description. */
  flags: {
    "--reviewers": "How many general reviewers; 1 is a single review",
    "--max-rounds": "Stop after this many (1, or 10 with --until clean)",
    "--until": "Review and fix until clean",
  } as Record<string, string>,
  /** Translations of the built-in presets' descriptions. */
  descriptions: {} as Record<string, string>,
};

export type Labels = typeof ENGLISH;

const CHINESE: Labels = {
  usage: "用法",
  usageTail: "[选项] [--] <审查目标>",
  wizard: "逐步选择",
  catalogue: "列出模型",
  noTarget: "没有可审查的内容：未指定目标。",
  noTargetFix: "请指定改动（--uncommitted、--base、--commit）或文件（@路径），或写下审查要求。",
  noWizard: "向导需要 Pi 的交互模式或 RPC 模式。",
  flagInTarget: (flag) => `${flag} 位于审查目标之中，将作为文本原样传递。选项应写在最前面。`,
  cancelled: "已取消，未开始审查。",
  queued: "审查将在代理完成当前回合后开始。",
  answerIn: "Chinese (中文)",

  mode: "进行哪种审查？",
  target: "审查什么？",
  uncommitted: "未提交的改动",
  base: "与某个分支的全部差异",
  commit: "某一次提交",
  text: "文件或文字要求",
  askBase: "哪个分支？（例如 main）",
  askCommit: "哪次提交？（例如 HEAD）",
  askText: "@路径和审查要求（例如 @src/auth 关注令牌刷新）",

  goal: "进行到哪一步？",
  once: "只审查一次",
  oneRound: "审查一次，然后修复阻塞问题",
  untilClean: "反复审查和修复，直到通过",
  rounds: "最多几轮？",

  panel: "由谁审查？",
  single: "一位审查者",
  general: "多位通用审查者",
  count: "几位审查者？",

  models: "使用哪些模型？",
  defaultModels: "使用默认模型",
  oneModel: "选择一个模型",
  modelEach: "为每位审查者分别选择",
  model: "使用哪个模型？",
  modelFor: (reviewer) => `${reviewer} 使用哪个模型？`,
  whichModel: (name) => `“${name}”指哪个模型？`,
  thinking: (model) => `${model} 使用哪个思考档位？`,
  defaultThinking: "默认",
  suggested: "推荐",
  search: "搜索…",
  askSearch: "名称的一部分",
  searchKeys: "输入以搜索  ↑↓ 移动  enter 选择  escape 取消",
  noMatch: "没有匹配项",

  consensus: "一个问题需要多少人认同？",
  minAgree: "法定票数是多少？",
  policies: {
    quorum: "达到指定票数",
    majority: "超过半数",
    unanimous: "全体一致",
    any: "一人即可",
  },
  confirm: "开始这次审查？",

  flags: {
    "--branch": "当前分支的改动，自动确定基准",
    "--staged": "`git commit` 将要提交的内容",
    "--incremental": "只审查本分支上次审查之后的改动",
    "--no-incremental": "审查整个目标",
    "--uncommitted": "已暂存、未暂存和未跟踪的改动",
    "--base": "与该分支合并基点的全部差异",
    "--head": "与 --base 同用：审查这个版本，而不是工作区",
    "--pr": "GitHub 拉取请求或 GitLab 合并请求（编号或网址）",
    "--commit": "某一次提交引入的改动",
    "--mode": "code（默认）、plan 或 challenge",
    "--model": "审查所用的模型，可用简称",
    "--thinking": "思考档位：最高、高、中、快，或英文档位名",
    "--reviewers": "审查者人数；1 表示单人审查",
    "--panel": "预设的评审团，例如 code-experts",
    "--reviewer-model": "某位审查者专用的模型；可重复",
    "--consensus": "确认问题的规则：any、quorum、majority、unanimous",
    "--min-agree": "法定票数（2）",
    "--consensus-model": "用于归并问题的模型",
    "--concurrency": "同时运行的审查者人数（全部）",
    "--verify": "由新的会话复核尚未确认的严重问题",
    "--no-verify": "不复核，仅按票数决定",
    "--fail-on": "导致不通过的最低优先级；其余问题仍会显示",
    "--exclude": "要跳过的文件；可重复",
    "--max-cost": "所有审查者合计可花费的美元数",
    "--time-budget": "每位审查者的探索时间（10m）",
    "--keep-session": "保留会话，以便追问",
    "--continue": "在已保留的会话中追问",
    "--no-stream": "结束后才输出审查结果",
    "--max-rounds": "最多几轮（1；配合 --until clean 时为 10）",
    "--until": "反复审查和修复，直到通过",
  },
  descriptions: {
    "Bugs, security and gaps in tests": "缺陷、安全问题和测试缺口",
    "A design, seen from six seats": "从六个角度审视设计方案",
    "An attack on a plan's assumptions": "质疑方案的前提假设",
    "Three specialists, of whom two must agree": "三位专家，须两人认同",
  },
};

export const LABELS: Record<Language, Labels> = { en: ENGLISH, zh: CHINESE };

export function describePreset(labels: Labels, description = ""): string {
  return Object.hasOwn(labels.descriptions, description)
    ? `${labels.descriptions[description]}`
    : description;
}
