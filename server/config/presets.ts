import type { ThinkingLevel } from "#server/schema/vocabulary.ts";
import challenge from "./modes/challenge.md";
import code from "./modes/code.md";
import plan from "./modes/plan.md";
import { BUILT_IN_PANELS, type PanelPreset } from "./panels.ts";

export interface ModePreset {
  description?: string;
  instructions?: string;
  /** Names, as a list or with commas between them. */
  tools?: string | string[];
  skillPaths?: string[];
  provider?: string;
  model?: string;
  thinking?: ThinkingLevel;
}

export interface Presets {
  modes: Record<string, ModePreset>;
  panels: Record<string, PanelPreset>;
}

export const BUILT_IN_PRESETS: Presets = {
  modes: {
    code: { description: "Bugs, security and gaps in tests", instructions: code, thinking: "high" },
    plan: { description: "A design, seen from six seats", instructions: plan, thinking: "high" },
    challenge: {
      description: "An attack on a plan's assumptions",
      instructions: challenge,
      thinking: "high",
    },
  },
  panels: BUILT_IN_PANELS,
};
