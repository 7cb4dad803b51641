// Playing, and what lasts from one visit to the next.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { DESKTOP, Game, PHONE, launch, linkTo, serve, until } from "./harness.js";

const [site, browser] = await Promise.all([serve(), launch()]);
// A page that a failed test leaves open would slow the next.
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(() => browser.close().then(site.close));

/** Three balls that pass a paddle which is left in the middle. */
const WIDE = linkTo(`(base: "builtin:hall", title: "Wide", seed: 1, entities: [
  Machine(balls: 3, interval: 1.6, shots: [(to: (Forehand, Long), spin: (top: 20))]),
])`);

test("balls are returned by mouse, the drill ends, and its best outlasts a reload", async () => {
  const game = await Game.create(browser, DESKTOP);
  await game.open(site.url + WIDE);
  await game.page.mouse.move(805, 410);
  await game.page.mouse.down();
  await game.press("Backspace");
  await until("three returns", async () => (await game.best("Wide")) === 3);
  await game.page.mouse.up();
  // These keys do nothing until the results are up. Then they choose Menu, and Copy link in it.
  await until("the results", async () => {
    await game.press("ArrowDown", "Enter", ...Array(10).fill("ArrowDown"), "ArrowLeft", "Enter");
    return game.log.some((line) => line.includes("Copied a link"));
  });

  await game.reload();
  // Any change writes all that the game has read, so this shows that it read the best.
  await game.page.evaluate(() => localStorage.clear());
  await game.page.mouse.move(640, 450);
  await game.page.evaluate(() => (location.hash = "scene=warm-up"));
  await until("another best", async () => (await game.best("Warm-up")) > 0);
  assert.equal(await game.best("Wide"), 3);
  await game.close();
});

test("balls are returned by touch, and the first touch starts the sound", async () => {
  const game = await Game.create(browser, PHONE);
  await game.page.addInitScript(() => {
    globalThis.AudioContext = class extends AudioContext {
      constructor(options) {
        super(options);
        globalThis.sound = this;
      }
    };
  });
  await game.open(site.url + WIDE);
  // Playwright's own scripts count as an action of the user, and may have let it start.
  await game.page.evaluate(() => globalThis.sound.suspend());
  await game.touch("Start", 100, 700);
  await game.touch("Move", 220, 700);
  await game.touch("Move", 220, 640);
  await game.touch("End");
  await until("two returns", async () => (await game.best("Wide")) >= 2);
  assert.equal(await game.page.evaluate(() => globalThis.sound.state), "running");
  await game.close();
});

for (const [state, words, breakStorage] of [
  ["full", "storage is full", () => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.setItem("x", (localStorage.getItem("x") ?? "") + "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  }],
  ["blocked", "blocks this site's storage", () => {
    Object.defineProperty(globalThis, "localStorage", {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    });
  }],
]) {
  test(`with storage ${state}, the game says so and plays on`, async () => {
    const game = await Game.create(browser, PHONE);
    await game.page.addInitScript(breakStorage);
    await game.open(site.url);
    await game.notice(words);
    await game.press("F12");
    assert((await game.downloaded(/\.png$/)).length > 5000);
    await game.close();
  });
}
