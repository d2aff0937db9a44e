// Property tests of the app's handling of text. Run by node --test, which strips the types.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { formatAddress, parseAddress } from "../../web/src/text/address.ts";
import { splitAtMarks, splitAtUnseen, withoutBegunMark } from "../../web/src/text/answers.ts";
import { abridged, compareLines, readable } from "../../web/src/text/changes.ts";
import { readEvents } from "../../web/src/text/events.ts";
import { readMarkdown } from "../../web/src/text/markdown.ts";
import { byMonth, daysIn, monthAfter } from "../../web/src/text/months.ts";
import {
  formatRanges,
  inUnits,
  parseRanges,
  piecesOf,
  windowAround,
} from "../../web/src/text/ranges.ts";

const fc = createRequire(new URL("../../web/", import.meta.url))("fast-check");
fc.configureGlobal({ seed: 20261226, numRuns: 300 });

const anyText = fc.string({
  unit: fc.constantFrom(..."a é北😀/?#%&+\n"),
  maxLength: 300,
  size: "max",
});
const someText = fc.string({ unit: "binary", minLength: 1 });
const holds = (name, ...property) => test(name, () => fc.assert(fc.property(...property)));
const bytes = (text) => Buffer.byteLength(text);

holds(
  "a range of bytes picks the same text in any script",
  anyText,
  anyText,
  anyText,
  (a, b, c) => {
    const [range] = inUnits(a + b + c, [[bytes(a), bytes(a + b)]]);
    assert.equal((a + b + c).slice(...range), b);
  },
);

holds(
  "marking loses nothing, and marks just what was asked",
  anyText,
  fc.array(fc.tuple(fc.nat(400), fc.nat(400))),
  (text, ends) => {
    const marks = ends.map((pair) => pair.toSorted((a, b) => a - b));
    const pieces = piecesOf(text, marks);
    assert.equal(pieces.map((piece) => piece.text).join(""), text);
    assert.deepEqual(
      pieces.flatMap((piece) => Array(piece.text.length).fill(piece.isMarked)),
      Array.from({ length: text.length }, (_, n) =>
        marks.some(([begin, end]) => begin <= n && n < end),
      ),
    );
    assert.deepEqual(parseRanges(formatRanges(marks)), marks);
  },
);

holds(
  "an excerpt holds its focus, is short, and splits no character",
  anyText,
  anyText,
  fc.integer({ min: 8, max: 200 }),
  (a, b, length) => {
    const text = `${a}!${b}`;
    const excerpt = text.slice(...windowAround(text, a.length, length));
    assert.ok(excerpt.includes("!") && excerpt.isWellFormed() && excerpt.length <= length + 48);
  },
);

holds("any name or query comes back from its address", fc.array(someText), someText, (path, q) => {
  const { hash } = new URL(formatAddress(path, { q, unset: null }), "http://localhost/");
  assert.deepEqual(parseAddress(hash), { path, options: { q } });
});

const lines = fc.array(
  fc.string({ unit: fc.constantFrom("red ", "green ", "blue "), minLength: 1, maxLength: 5 }),
);

holds(
  "a comparison has all of both versions, and abridging keeps each change",
  lines,
  lines,
  (before, after) => {
    const compared = compareLines(before, after);
    const without = (change) =>
      compared
        .filter((line) => line.change !== change)
        .map((line) => line.stretches.map(({ text }) => text).join(""));
    assert.deepEqual([without("added"), without("removed")], [before, after]);
    const changed = (all) => all.filter(({ change }) => change === "added" || change === "removed");
    assert.deepEqual(changed(abridged(compared)), changed(compared));
  },
);

test("a page's line reads without its marks", () => {
  const line = String.raw`- **Has pet [[Rex]]:** 2 \* 3 \[[x\] — [[2026-03-04|4 March]] [0123456789]`;
  assert.equal(readable(line), "Has pet Rex: 2 * 3 [[x] — 4 March");
});

holds(
  "months add up their days, in order",
  fc.uniqueArray(fc.nat(4000)),
  fc.constantFrom("codex", "constructor"),
  (numbers, source) => {
    const days = numbers
      .sort((a, b) => a - b)
      .map((n) => ({
        day: new Date(n * 864e5).toISOString().slice(0, 10),
        items: n + 1,
        sources: { [source]: n + 1 },
      }));
    const months = byMonth(days);
    for (const [n, month] of months.entries()) {
      const within = days.filter(({ day }) => daysIn(month.day).includes(day));
      assert.equal(
        month.sources[source] ?? 0,
        within.reduce((sum, day) => sum + day.items, 0),
      );
      assert.ok(n === 0 || month.day >= monthAfter(months[n - 1].day, 1));
    }
    const total = (periods) => periods.reduce((sum, period) => sum + period.items, 0);
    assert.equal(total(months), total(days));
  },
);

test("Markdown that would hold up the page is left as text, and the usual kind is not", () => {
  const table = (columns, rows) =>
    `${"|a".repeat(columns)}|\n${"|-".repeat(columns)}|\n${"x\n".repeat(rows)}`;
  for (const wild of [table(490, 1950), "-\t".repeat(2900), ">".repeat(5000), "*a ".repeat(9000)])
    assert.equal(readMarkdown(wild, false), null);
  const page = "- **Has pet [[Rex]]:** He naps. [0123456789]\n".repeat(2000);
  assert.equal(readMarkdown(page, true)[0].items.length, 2000);
  assert.equal(readMarkdown(table(8, 500), false)[0].type, "table");
});

holds(
  "a stream gives the same events wherever it is cut",
  fc.array(fc.oneof(anyText, someText, fc.constant("\u2028"))),
  fc.integer({ min: 1, max: 40 }),
  (texts, size) => {
    const sent = texts
      .map((text) => `event: text\ndata: ${JSON.stringify(text)}\n\n:\n\n`)
      .join("");
    const read = [];
    let unread = "";
    for (let at = 0; at < sent.length; at += size) {
      const { events, rest } = readEvents(unread + sent.slice(at, at + size));
      read.push(...events.map(({ data }) => JSON.parse(data)));
      unread = rest;
    }
    assert.deepEqual([read, unread], [[...texts], ""]);
  },
);

test("the marks of an answer are found, and half of one is held back", () => {
  const marks = (pieces) => pieces.flatMap(({ mark }) => mark ?? []);
  const answer = "Rex naps [0123456789][ABCDEFGHJK]. See [this]. You ski. [unverified]";
  assert.deepEqual(marks(splitAtMarks(answer)), ["0123456789", "ABCDEFGHJK", "unverified"]);
  assert.deepEqual(["a [01", "a [unver", "a [1] b"].map(withoutBegunMark), ["a ", "a ", "a [1] b"]);
  const hidden = marks(splitAtUnseen("ls é 北\n\u202e\u200b\u00a0\r"));
  assert.deepEqual(hidden, ["U+202E", "U+200B", "U+00A0", "U+000D"]);
});
