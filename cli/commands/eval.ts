import { type Action, runAction } from "./arguments/actions.ts";

const ACTIONS: Record<string, Action> = {
  mine: {
    usage: "eval mine [options] [path...]",
    summary: "Print this repository's past bugs, and controls, as cases in JSON Lines",
    examples: [
      "pi-review eval mine --limit 60 > cases.jsonl",
      "pi-review eval mine --since 1y src",
    ],
    load: async () => (await import("./eval/mine.ts")).run,
  },
  run: {
    usage: "eval run [options] <cases>",
    summary: "Review each case with each model and panel, and report what they caught",
    examples: [
      "pi-review eval run cases.jsonl --model claude-sonnet-5 --model gpt-5.6-terra --max-cost 20",
      "pi-review eval run cases.jsonl --panel code-experts --shard 1/4 --yes",
    ],
    load: async () => (await import("./eval/run.ts")).run,
  },
  report: {
    usage: "eval report [options] [evaluation]",
    summary: "Print the latest evaluation again, or one named by its id or cases file",
    examples: ["pi-review eval report --budget 0.50", "pi-review eval report cases.jsonl --cases"],
    load: async () => (await import("./eval/stored.ts")).report,
  },
  overrule: {
    usage: "eval overrule [options] <review> [finding]",
    summary: "Say which finding of a review is the known defect, or that none is",
    examples: ["pi-review eval overrule 3f2a9c1e F2", "pi-review eval overrule 3f2a9c1e none"],
    load: async () => (await import("./eval/stored.ts")).overruleMatch,
  },
  save: {
    usage: "eval save [options] [evaluation]",
    summary: "Make the recommended panel or model your default",
    examples: ["pi-review eval save --budget 0.50"],
    load: async () => (await import("./eval/stored.ts")).save,
  },
  delete: {
    usage: "eval delete <evaluation>",
    summary: "Delete an evaluation's results, so that its next run starts afresh",
    examples: ["pi-review eval delete cases.jsonl"],
    load: async () => (await import("./eval/stored.ts")).remove,
  },
};

export function run(words: string[]): Promise<number> {
  return runAction("eval", ACTIONS, words.length > 0 ? words : ["--help"]);
}
