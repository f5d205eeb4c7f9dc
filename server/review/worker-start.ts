// The worker's entry. Node caches only what it compiles after the cache is on, so nothing of size
// is imported statically.

import { enableCompileCache } from "node:module";
import { loadSdk } from "#server/pi/sdk.ts";
import { AHEAD } from "./worker-process.ts";

enableCompileCache();

// A failure shows again when the review asks for Pi.
if (process.argv.includes(AHEAD)) loadSdk().catch(() => {});
await import("./worker.ts");
