// Links, files and exports.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { inflateSync } from "node:zlib";
import { Game, PHONE, launch, linkTo, serve, until } from "./harness.js";

const [site, browser] = await Promise.all([serve(), launch()]);
const folder = mkdtempSync(join(tmpdir(), "sidespin-"));
// A page that a failed test leaves open would slow the next.
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(() => browser.close().then(site.close).then(() => rmSync(folder, { recursive: true })));

/** Where the lab's controls are at 1280 × 720, for a scene with one line of title. */
const LAB = { text: [98, 100], copyLink: [155, 100], pane: [300, 300], export: [1228, 68] };

/** What the desktop build writes to standard output for a file with these contents. */
function simulate(name, contents, ...options) {
  writeFileSync(join(folder, name), contents);
  const command = ["simulate", join(folder, name), ...options];
  return execFileSync(process.env.SIDESPIN, command, { encoding: "utf8", maxBuffer: 1 << 28 });
}

/** In the open lab, chooses the export that is `steps` below the GIF. */
async function exportAs(game, steps) {
  await game.click(...LAB.export);
  await game.press(...Array(steps).fill("ArrowDown"), "Enter");
}

test("a scene that is typed in the lab is copied as a link, which opens in a fresh profile", async () => {
  const sender = await Game.create(browser);
  await sender.open(`${site.url}#scene=hall`);
  await sender.press("Tab");
  await sender.click(...LAB.text);
  await sender.click(...LAB.pane);
  await sender.press("Control+a");
  const text = '(base: "builtin:warm-up", title: "<img src=x>")';
  await sender.page.keyboard.type(text);
  await until("the edit", () => sender.page.evaluate(() => Object.values(localStorage).some((it) => it.includes("<img"))));
  await sender.click(...LAB.copyLink);
  await sender.notice("Copied a link");
  const link = await sender.page.evaluate(() => navigator.clipboard.readText());
  assert(link.startsWith(`${site.url}#v1=`));
  assert.match(`${inflateSync(Buffer.from(link.split("=")[1], "base64url"))}`, /builtin:warm-up/);
  await sender.close();

  const receiver = await Game.create(browser, PHONE);
  await receiver.open(link);
  await until("a return in that scene", async () => (await receiver.best("<img src=x>")) > 0);
  assert.equal(await receiver.page.locator("img").count(), 1);
  await receiver.close();
});

test("a broken link gives a message and the warm-up, and reaches nothing", async () => {
  const game = await Game.create(browser, PHONE);
  await game.open(site.url + linkTo("(entities: [Table()])").slice(0, -3));
  await game.notice("cut short");
  await until("a return in the warm-up", async () => (await game.best("Warm-up")) > 0);
  for (const [text, words] of [
    [`(base: "${site.url}secret.ron")`, "from a file"],
    [`()${" ".repeat(1 << 20)}`, "passes the limit"],
  ]) {
    await game.page.evaluate((fragment) => (location.hash = fragment), linkTo(text));
    await game.notice(words);
    await game.frames(10);
  }
  assert(!game.requests.some((url) => url.includes("secret")));
  await game.close();
});

test("a replay is saved, and opens again by the picker and by a drop", async () => {
  const game = await Game.create(browser);
  await game.open(site.url);
  await until("a return", async () => (await game.best("Warm-up")) > 0);
  await game.press("F5");
  const replay = await game.downloaded(/\.replay$/);
  assert.match(simulate("a.replay", replay, "--events", "-"), /bounce.*player/);

  // In a replay, F5 writes that same replay again.
  const chooser = game.page.waitForEvent("filechooser");
  await game.press("Escape", ...Array(9).fill("ArrowDown"), "ArrowRight", "Enter");
  await (await chooser).setFiles({ name: "mine.replay", mimeType: "application/octet-stream", buffer: replay });
  await game.frames(30);
  await game.press("F5");
  assert((await game.downloaded(/\.replay$/)).equals(replay));

  const released = readFileSync(new URL("../../tests/fixtures/version-1.replay", import.meta.url));
  await game.drop({ "old.replay": released });
  await game.press("F5");
  const events = (bytes) => simulate("b.replay", bytes, "--events", "-");
  assert.equal(events(await game.downloaded(/\.replay$/)), events(released));
  await game.close();
});

test("a scene with a base is dropped, saved, and exported as a plot and a GIF", async () => {
  const game = await Game.create(browser);
  await game.open(`${site.url}#scene=hall`);
  const base = "(repeat: 0.5, entities: [Table(), Ball(position: (0, 1, 0.5))])";
  await game.drop({ "base.ron": base, "drop.ron": '(base: "base.ron", title: "Drop")' });
  await game.press("Tab", "Control+s");
  assert.match(`${await game.downloaded(/^drop\.ron$/)}`, /base: "base.ron"/);
  await exportAs(game, 1);
  assert.match(`${await game.downloaded(/^drop\.svg$/)}`, /^<svg[^]*Drop/);
  await exportAs(game, 0);
  const gif = await game.downloaded(/^drop\.gif$/);
  assert.deepEqual([`${gif.subarray(0, 6)}`, gif.readUInt16LE(6)], ["GIF89a", 640]);
  // One graphic control block comes before each frame.
  assert(gif.toString("latin1").split("\x21\xf9\x04").length > 25 && gif.length > 10_000);
  await game.close();
});

test("a dropped track is fitted, and its spin is saved", async () => {
  const shot = "(entities: [Table(), Ball(position: (0.3, 1.05, -1.5), velocity: (-0.7, 1.6, 6.6), spin: (top: 45))])";
  const states = simulate("shot.ron", shot, "--seconds", "0.6", "--every", "0.02", "--states", "-");
  const track = states.split("\n").map((row) => row.split(",").toSpliced(1, 1).slice(0, 4).join(";"));
  const game = await Game.create(browser);
  await game.open(`${site.url}#scene=hall`);
  await game.drop({ "loop.csv": track.join("\n") });
  // "Save" is under "Play against it".
  await game.press("ArrowDown", "Enter");
  const [names, values] = `${await game.downloaded(/^loop-fit\.csv$/)}`.split("\n").map((row) => row.split(","));
  assert(Math.abs(values[names.indexOf("top")] - 45) < 1, `${values}`);
  await game.close();
});

test("a crowded scene, and a rally, have the desktop's states digit for digit", async () => {
  const crowd = readFileSync(process.env.SIDESPIN_CROWD, "utf8");
  const game = await Game.create(browser);
  await game.open(`${site.url}#scene=hall`);
  await game.press("Tab");
  for (const [name, text, seconds] of [
    ["crowd", crowd.replace("(", "(repeat: 0.5,"), "0.5"],
    ["rally", '(base: "builtin:watch", repeat: 20)', "20"],
    ["jelly", '(base: "builtin:jelly", repeat: 2)', "2"],
  ]) {
    await game.drop({ [`${name}.ron`]: text });
    await exportAs(game, 2);
    const states = `${await game.downloaded(new RegExp(`^${name}-states`))}`;
    const expected = simulate(`${name}.ron`, text, "--seconds", seconds, "--every", "0.0125", "--states", "-");
    assert(states.length > 10_000 && states === expected, name);
  }
  await game.close();
});
