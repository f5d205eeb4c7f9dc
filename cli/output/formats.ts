import type { ReviewRecord } from "#server/schema/record.ts";
import type { FormatName } from "#server/schema/vocabulary.ts";

interface Renderer {
  /** Undefined for a review that the format cannot express. */
  render(record: ReviewRecord): string | undefined;
  /** For a change that `--allow-empty` lets pass, in a format whose reader expects a document. */
  renderNoReview?(notice: string): string;
}

export interface Format {
  load(): Promise<Renderer>;
  /** The format cannot hold a finding without a file and line. */
  needsLocations?: true;
}

export const FORMATS: Record<FormatName, Format> = {
  text: { load: () => import("./formats/text.ts") },
  json: { load: () => import("./formats/json.ts"), needsLocations: true },
  record: { load: () => import("./formats/record.ts") },
  markdown: { load: () => import("./formats/markdown.ts") },
  sarif: { load: () => import("./formats/sarif.ts") },
  github: { load: () => import("./formats/github.ts") },
  gitlab: { load: () => import("./formats/gitlab.ts") },
  prompt: { load: () => import("./formats/prompt.ts") },
  quickfix: { load: () => import("./formats/quickfix.ts") },
};
