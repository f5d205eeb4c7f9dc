import { expect, onTestFinished, test, vi } from "vitest";
import { newReview, textEvent } from "#server/history/review.fixture.ts";
import { Recorder } from "./recorder.ts";

const LOCK_WAIT_MS = 10_000;

/** Records 200 events in 20 s, in a history that another process locks after the first write. */
async function recordWhileLocked() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());

  const database = { isLocked: true, failedWrites: 0, stored: [] };
  const history = {
    begin: async () => {},
    async append(_id, events) {
      if (!database.isLocked) return void database.stored.push(...events);

      await new Promise((resolve) => setTimeout(resolve, LOCK_WAIT_MS));
      database.failedWrites++;
      throw new Error("the database is locked");
    },
  };

  const review = newReview();
  const recorder = new Recorder(async () => history, review);
  const events = Array.from({ length: 200 }, (_, index) => textEvent(review, index + 1));
  for (const event of events) {
    recorder.add(event);
    await vi.advanceTimersByTimeAsync(100);
  }

  const finish = async () => (await Promise.all([recorder.finish(), vi.runAllTimersAsync()]))[0];
  return { database, events, finish };
}

test("a lock that stays is waited for twice, however many events come meanwhile", async () => {
  const { database, finish } = await recordWhileLocked();

  expect(await finish()).toBe("the database is locked");
  expect(database.failedWrites).toBe(2);
});

test("a lock that is gone by the end loses no event", async () => {
  const { database, events, finish } = await recordWhileLocked();
  database.isLocked = false;

  expect(await finish()).toBeUndefined();
  expect(database.stored).toEqual(events);
});
