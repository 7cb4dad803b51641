// A match against the desktop's computer player, through `sidespin serve`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { DIST, Game, launch, until } from "./harness.js";

const processes = [];

function sidespin(...words) {
  const child = spawn(process.env.SIDESPIN, words);
  const output = { child, lines: [], exit: once(child, "close") };
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", (line) => output.lines.push(line));
  processes.push(child);
  return output;
}

const browser = await launch();
after(() => {
  processes.forEach((child) => child.kill());
  return browser.close();
});

test("a page plays a computer from a link, is reloaded in mid-match, and ends with the same score", async () => {
  const server = sidespin("serve", "--listen", "127.0.0.1:0", "--web", DIST);
  await until("the server", () => server.lines.length > 0);
  const host = server.lines[0].split("/")[2];
  const computer = sidespin("join", `ws://${host}/lunch`, "--computer", "2", "--name", "Hal", "--best-of", "1", "--events", "-");
  await until("the room", () => computer.lines.includes("Waiting for a second player."));

  // A small window draws faster with no GPU.
  const game = await Game.create(browser, { viewport: { width: 480, height: 360 } });
  const rows = (kind) => computer.lines.map((line) => line.split(",")).filter((row) => row[2] === kind);
  const pageWinners = async () => {
    const seat = await game.page.evaluate(() => sessionStorage.getItem("sidespin") ?? "");
    return seat.match(/winners:\[(.*?)\]/)?.[1].split(",").filter(Boolean);
  };
  let winners = [];
  /** Holds topspin in the middle, and tosses whenever it may, until that many `points` or the end. */
  const play = async (points) => {
    await game.page.mouse.move(240, 225);
    await game.page.mouse.down();
    while (winners.length < points && computer.child.exitCode === null) {
      const count = winners.length;
      await until("a point", async () => {
        await game.press("Space");
        winners = (await pageWinners()) ?? winners;
        return winners.length > count || computer.child.exitCode !== null;
      });
    }
    await game.page.mouse.up();
  };

  await game.open(`http://${host}/#room=Lunch`);
  await play(3);
  const before = winners;
  await game.reload();
  await play(Infinity);
  assert.deepEqual(await computer.exit, [0, null], computer.lines.join("\n"));

  winners = await pageWinners();
  assert.deepEqual(winners.slice(0, before.length), before);
  assert.deepEqual(winners, rows("point").map((row) => (row[3] === "Hal" ? "Host" : "Guest")));
  assert(winners.length >= 11 && computer.lines.some((line) => line.includes("has lost the connection")));
  assert(rows("bounce").filter((row) => row[3] === "Player").length >= 5, "the page struck the ball");
  assert(game.requests.every((url) => url.includes(host)));
  await game.close();
});
