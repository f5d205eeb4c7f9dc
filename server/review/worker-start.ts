// The worker's entry. Ahead of its order it has nothing better to do than to load Pi.

import { loadSdk } from "#server/pi/sdk.ts";
import { AHEAD } from "./worker-process.ts";

// A failure shows again when the review asks for Pi.
if (process.argv.includes(AHEAD)) loadSdk().catch(() => {});
await import("./worker.ts");
