// FTS5 gives matches in the order of their rowids, and can stop after a page of them. So a rowid
// is a start time, with room for the reviews that share its millisecond.

import { sql } from "drizzle-orm";
import type { Queries } from "#db/client.ts";

const PER_MILLISECOND = 1024;

/** In the year 2248. Later positions would not be exact in JavaScript. */
const LATEST_START = Math.floor(Number.MAX_SAFE_INTEGER / PER_MILLISECOND) - 1;

export function firstPositionAt(time: number): number {
  return Math.min(Math.max(time, 0), LATEST_START + 1) * PER_MILLISECOND;
}

/** A position for each start time, after those of the reviews that started then. */
export async function freePositions(queries: Queries, times: number[]): Promise<number[]> {
  const firsts = times.map(firstPositionAt);

  // A millisecond that is full spills into the next, so this walks to the first gap.
  const rows = await queries.all<{ position: number }>(sql`
    WITH RECURSIVE walk(position) AS (
      SELECT value FROM json_each(${JSON.stringify(firsts)})
      UNION SELECT position + 1 FROM walk JOIN reviews USING (position)
    )
    SELECT position FROM walk JOIN reviews USING (position)`);
  const taken = new Set(rows.map(({ position }) => position));

  return firsts.map((first) => {
    let position = first;
    while (taken.has(position)) position += 1;
    taken.add(position);
    return position;
  });
}
