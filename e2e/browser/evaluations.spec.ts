import { expect } from "@playwright/test";
import { historyUrl } from "../support/dashboard.ts";
import { commitPastBugs, reporting } from "../support/past-bugs.ts";
import { expectAccessible, test } from "./fixture.ts";

test("plots an evaluation, opens its reviews, and takes an overruling", {
  tag: "@extended",
}, async ({ page, sandbox, model }) => {
  await page.goto(await historyUrl(sandbox));
  await page.getByRole("link", { name: "Evaluations" }).click();
  await expect(page.getByRole("region", { name: "No evaluations" })).toBeVisible();

  commitPastBugs(sandbox.repo, ["tea"]);
  model.answers(reporting({ m1: ["tea"], m2: ["tax-tea"] }));
  sandbox.root.write({ "cases.jsonl": (await sandbox.run(["eval", "mine"])).stdout });
  await sandbox.run([
    "eval",
    "run",
    "../cases.jsonl",
    "--model=acme/m1",
    "--model=acme/m2",
    "--yes",
  ]);
  await page.reload();

  const cells = page.getByRole("table", { name: "Cases" }).getByRole("link");
  await expect(cells).toHaveText(["Caught", "Missed", "Passed", "Flagged"]);
  await expect(
    page.getByRole("img", { name: /defects caught/ }).locator("svg > circle.fill-accent"),
  ).toHaveCount(2);
  await expect(page.getByRole("status").filter({ hasText: "Recommended" })).toContainText(
    "acme/m1, with 1 of 1",
  );
  await expectAccessible(page);

  await page.getByRole("button", { name: "Price tea" }).click();
  await expect(page.getByText("By the judge: It names the sign.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("combobox", { name: "acme/m1" }).selectOption("");
  await expect(page.getByText("By you.")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(cells.first()).toHaveText("Missed");

  await cells.first().click();
  await expect(page.getByText("Subtract the discount from the price").first()).toBeVisible();
  await page.getByRole("link", { name: "Open its evaluation" }).click();
  await page.getByRole("link", { name: "List the reviews of all evaluations" }).click();
  await expect(page.locator(".history-row")).toHaveCount(4);

  await page.getByRole("link", { name: "History" }).click();
  await expect(page.getByText("No reviews yet.")).toBeVisible();
  await page.getByRole("link", { name: "Insights" }).click();
  await expect(page.getByRole("region", { name: "No reviews to count" })).toBeVisible();
});
