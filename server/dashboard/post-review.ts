import pLimit from "p-limit";
import { type DashboardService, requireReview } from "#server/api/dashboard-service.ts";
import { preparePost, previewOf } from "#server/forge/prepare-post.ts";
import { type Posting, publish } from "#server/forge/publish.ts";
import type { Posted, PostPreview } from "#server/schema/posting.ts";

type Service = Pick<DashboardService, "find" | "history">;

/** Two concurrent posts would each find no earlier review, and both create one. */
const oneAtATime = pLimit(1);

export async function previewPost(id: string, service: Service): Promise<PostPreview> {
  return previewOf(await prepare(id, service));
}

export function post(id: string, service: Service): Promise<Posted> {
  return oneAtATime(async () => {
    const posted = await publish(await prepare(id, service));

    // The post stands, even if history cannot note it.
    await service
      .history()
      .then((history) => history.setPosted(id, { url: posted.url, at: Date.now() }))
      .catch(() => {});
    return posted;
  });
}

async function prepare(id: string, service: Service): Promise<Posting> {
  const review = await requireReview(id, service);
  const triage = review.request.history ? await (await service.history()).triage(id) : {};
  return preparePost({ review, triage, cwd: review.request.cwd, env: process.env });
}
