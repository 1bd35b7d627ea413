import { rmSync } from "node:fs";
import { chromium } from "@playwright/test";
import { App, expect, test } from "./fixtures.js";
import { launchOptions } from "./harness.js";
import { file, fleet, largePaste, STOPPED } from "./pastes.js";

test("a 100 MB file shows progress, can be cancelled, and is then read without the network", async ({
  app,
  page,
  context,
}) => {
  const large = file("pods.json", largePaste(100e6));
  await app.open();
  await app.paste("what is wrong with it?");
  await expect(app.answer).toContainText("Nothing here was recognised");
  await context.setOffline(true);
  const [first] = page.workers();
  const firstClosed = first?.waitForEvent("close");

  // From within the page, so that the click cannot come too late. It could not come at all in a frozen tab.
  const cancelled = page.locator("aksplain-page").evaluate(
    ({ shadowRoot }) =>
      new Promise<number>((resolve) => {
        const timer = setInterval(() => {
          const progress = shadowRoot?.querySelector<HTMLProgressElement>("progress[value]");
          if (!progress) return;
          clearInterval(timer);
          progress.parentElement?.querySelector("button")?.click();
          resolve(progress.value);
        }, 5);
      }),
  );
  await app.drop(large);
  expect(await cancelled).toBeGreaterThan(0);
  await expect(app.answer).toContainText("Cancelled");
  await firstClosed;

  await app.button("Try again").click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(app.answer).toContainText("state/already-stopped", { timeout: 90_000 });
  await expect(page.getByText(/pods\.json\s+10\d MB/)).toBeVisible();
  expect(page.workers()).toHaveLength(1);
  expect(page.workers()).not.toContain(first);
  await app.answer.locator("button.quote").first().click();
  await expect(page.locator(".excerpt mark").first()).toContainText("not currently running");
  await app.button("Paste").click();
  await expect(app.editor).toHaveText("what is wrong with it?");
  rmSync(large);
});

test("a huge paste stays out of the editor, and is read", async ({ app, page }) => {
  await app.open();
  await app.paste(largePaste(5e6));
  await expect(app.answer).toContainText("state/already-stopped");
  await expect(page.getByText("It is read in full.")).toBeVisible();
});

test("a thousand findings are shown a few at a time, and any one can be found", async ({ app }) => {
  await app.open();
  await app.drop(file("fleet.json", fleet(1000)));
  const rows = app.answer.locator(".row");
  await expect(app.answer).toContainText("in 1,000 clusters");
  await expect(rows).toHaveCount(25);
  await app.button(/^Show 100 more problems/).click();
  await expect(rows).toHaveCount(125);
  await app.answer.getByRole("searchbox").fill("c987 left-behind");
  await rows.click();
  await expect(app.answer).toContainText("--cluster-name c987 --name jobs");
  await expect(app.editor.locator(".chosen.primary")).toBeInViewport();
});

for (const [fault, response] of Object.entries({
  "is missing": { status: 404 },
  "is damaged": { body: "\0asm damaged" },
})) {
  test(`when the wasm ${fault}, the page says so, keeps the paste and recovers`, async ({ app, page, faults }) => {
    await page.route("**/*.wasm", (route) => route.fulfill(response));
    await app.open();
    await expect(app.answer.getByRole("alert")).toContainText("The engine did not load");
    await app.paste(STOPPED);
    await expect(app.editor).toContainText("az aks stop");
    await page.waitForLoadState("networkidle");
    await page.unrouteAll({ behavior: "wait" });
    await app.button("Try again").click();
    await expect(app.answer).toContainText("state/already-stopped");
    faults.splice(0, faults.length, ...faults.filter((fault) => !fault.includes("404")));
  });
}

test("when the wasm traps, the page says so, keeps the paste and recovers without the network", async ({ origin }) => {
  // With 32 MB of memory, the real engine traps on a larger log.
  const browser = await chromium.launch({ ...(await launchOptions()), args: ["--js-flags=--wasm-max-mem-pages=512"] });
  const app = new App(await browser.newPage({ baseURL: origin }));
  await app.open();
  await app.editor.fill(STOPPED);
  await expect(app.answer).toContainText("state/already-stopped");
  await app.page.context().setOffline(true);
  await app.drop(file("web.log", "2026-03-14T09:26:53Z GET /health 200 OK\n".repeat(1e6)));
  await expect(app.answer.getByRole("alert")).toContainText("The engine crashed");
  await app.button("Remove web.log").click();
  await expect(app.editor).toContainText("az aks stop");
  await expect(app.answer).toContainText("state/already-stopped");
  await browser.close();
});
