import { expect } from "@playwright/test";
import { historyUrl } from "../support/dashboard.ts";
import { expectAccessible, test } from "./fixture.ts";
import { storePastReviews } from "./past-reviews.ts";

const DAY_MS = 24 * 60 * 60_000;

// The server runs in UTC. A different time zone must cause no hydration error.
test.use({ timezoneId: "Asia/Tokyo" });

test("counts outcomes, cost and each model's record, without demos", { tag: "@extended" }, async ({
  page,
  sandbox,
}) => {
  const now = Date.now();
  await storePastReviews(sandbox.dataDirectory, [
    {
      label: "refunds",
      startedAt: now - 3 * DAY_MS,
      findings: [
        { title: "Round once", votes: 2, triage: "fixed" },
        { title: "Close the file", votes: 2, triage: "accepted" },
        { title: "Rename it", votes: 1, triage: "dismissed" },
      ],
    },
    { label: "rates", startedAt: now - 2 * DAY_MS, failed: true },
    { label: "index", startedAt: now - 200 * DAY_MS, repository: "wiki", models: ["zed/z1"] },
    { label: "sample", startedAt: now, models: ["demo/scripted"], demo: true },
  ]);
  await page.goto(await historyUrl(sandbox));
  await page.getByRole("link", { name: "Insights" }).click();

  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const models = page.getByRole("table", { name: "Models" }).locator("tbody tr");
  await expect(page.getByText("Demos and evaluations are left out.")).toBeVisible();
  await expect(region("Reviews").getByRole("link")).toHaveText([
    "Clean 0",
    "Has findings 1",
    "Needs human 0",
    "Blocked 1",
  ]);
  await expect(region("Cost")).toContainText("$0.20$0.10 a review");
  await expect(region("Tokens")).toContainText("41.0K");
  await expect(models).toHaveCount(2);
  await expect(models.filter({ hasText: "m1" }).getByRole("cell")).toHaveText(
    [
      "2 3 findings",
      "$0.05 $0.10 in all",
      "30.0s",
      "0% 0 of 2",
      "67% 2 of 3",
      "67% 2 of 3",
      "33% 1 of 3",
      "0 of 2",
      "$0.05",
    ],
    { useInnerText: true },
  );

  await page.getByRole("button", { name: "Failed" }).click();
  await expect(models.first()).toContainText(/m2.*50%1 of 2/);

  await page.getByText("Figures by day", { exact: true }).click();
  const days = page.getByRole("table", { name: "Figures by day" }).locator("tbody tr");
  await expect(days).toHaveText([/0001\$0.1020.5K$/, /0100\$0.1020.5K$/]);
  await page.getByRole("img", { name: "Cost by day" }).locator("rect").last().hover();
  await expect(page.getByRole("tooltip")).toContainText("Cost$0.10");
  await expectAccessible(page);

  await page.getByRole("combobox", { name: "Repository" }).selectOption("wiki");
  await expect(region("No reviews to count")).toBeVisible();
  await page.getByRole("combobox", { name: "Period" }).selectOption("All time");
  await page.reload();
  await expect(page.getByRole("img", { name: "Reviews by week" })).toBeVisible();
  await expect(models).toHaveText([/z1.*no votes.*no triage/]);

  await page.getByRole("link", { name: "z1 zed" }).click();
  await expect(page.getByRole("table", { name: "Reviews" }).getByRole("link")).toHaveText([
    "index",
  ]);
});
