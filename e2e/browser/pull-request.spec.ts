import { expect } from "@playwright/test";
import { historyUrl } from "../support/dashboard.ts";
import { startGitHub } from "../support/forge/github.ts";
import { finding, requestChanges } from "../support/model/replies.ts";
import { PRICE_AFTER, PRICE_BEFORE } from "../support/sandbox.ts";
import { expectAccessible, test } from "./fixture.ts";

test("reviews a pull request from the form, under the team's policy, and posts it when asked", {
  tag: "@extended",
}, async ({ page, sandbox, model }) => {
  const field = (name: string) => page.getByLabel(name, { exact: true });
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const preview = page.getByRole("region", { name: "Preview" });

  const policy = JSON.stringify({ reviewers: 2, exclude: ["docs"] });
  sandbox.repo.commit("Set a policy", { ".pi-review.json": policy, "src/price.js": PRICE_BEFORE });
  const github = await startGitHub(sandbox);
  github.push({ "src/price.js": PRICE_AFTER, "docs/a.md": "A\n" });
  model.answers(requestChanges(finding()));

  try {
    await page.goto(await historyUrl(sandbox));
    await page.getByRole("navigation").getByRole("link", { name: "New review" }).click();
    await field("Repository").fill(sandbox.repo.path);
    await page.getByRole("radio", { name: "Pull request" }).check();
    await field("Number or URL").fill("8");
    await expect(preview).toContainText("GitHub has no pull request acme/shop#8");
    await field("Number or URL").fill("7");
    await expect(preview).toContainText("pull request #7: Apply discounts");
    await expect(field("Skipped files")).toContainText("docs/a.md");
    await expect(field("Panel")).toHaveValue("2");

    await press("Start review");
    await press("Post to GitHub");
    await expect(preview).toContainText("The discount is added to the price.");
    await expectAccessible(page);
    expect(github.reviews).toEqual([]);

    const sent = Promise.withResolvers<void>();
    await page.route(/post\.publish/, (route) => sent.promise.then(() => route.continue()));
    await press("Post the review");
    await expect(page.getByRole("button", { name: "Cancel" })).toBeDisabled();
    await page.keyboard.press("Escape");
    await expect(page.getByRole("button", { name: "Posting…" })).toBeVisible();

    sent.resolve();
    await expect(page.getByRole("dialog")).toContainText("Posted a review, 1 comment added.");
    expect(github.comments).toMatchObject([{ path: "src/price.js", line: 2 }]);

    await page.reload();
    await expect(page.getByRole("link", { name: "Posted to GitHub" })).toHaveAttribute(
      "href",
      /acme\/shop\/pull\/7/,
    );
  } finally {
    await github.close();
  }
});
