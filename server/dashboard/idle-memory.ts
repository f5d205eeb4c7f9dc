// V8 collects garbage when it allocates, so a server at rest can keep all that its last busy minute
// used: up to 200 MB more than it needs.

const IDLE_MS = 15_000;

/** Returns a function to call on any activity. Garbage is collected once after each pause in it. */
export function collectGarbageWhenIdle(): () => void {
  const timer = setTimeout(() => void collectGarbage().catch(() => {}), IDLE_MS).unref();
  return () => void timer.refresh();
}

/** The session is within this process, and opens no port. */
async function collectGarbage(): Promise<void> {
  const { Session } = await import("node:inspector/promises");
  const session = new Session();

  session.connect();
  await session
    .post("HeapProfiler.collectGarbage")
    .finally(() => setImmediate(() => session.disconnect()));
}
