"""The web app in Chromium, on a large mind beside a small one."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from statistics import median
from urllib.parse import quote

import corpus
from driver import Home, Json, print_table, write_lines
from playwright.sync_api import Page

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/support"))
from chromium import chromium  # noqa: E402

SIZES = (1_000, 100_000)
DAYS = 3 * 365
TRIES = 7
WORDS = ["marathon", "sourdough", "photography", "insurance", "guitar", "volunteer", "museum"]

# Each gives the milliseconds until the view has what it asked for, and the longest frame meanwhile.
UNTIL_SHOWN = """async (act) => {
  const frame = () => new Promise(requestAnimationFrame).then(() => performance.now());
  const began = await frame();
  let [last, longest, shown, calm] = [began, 0, began, 0];
  await act();
  while (calm < 8) {
    const now = await frame();
    if (calm === 0) shown = now;
    calm = document.querySelector("[aria-busy=true]") ? 0 : calm + 1;
    [last, longest] = [now, Math.max(longest, now - last)];
  }
  return [shown - began, longest];
}"""
OPENING = f"(path) => ({UNTIL_SHOWN})(() => {{ location.hash = path; }})"
TYPING = f"""(text) => ({UNTIL_SHOWN})(async () => {{
  const [box, before] = [document.querySelector("input[type=search]"), location.hash];
  box.value = text;
  box.dispatchEvent(new Event("input"));
  while (location.hash === before) await new Promise((wake) => setTimeout(wake));
}})"""
SLIDING = """async () => {
  const slider = document.querySelector("input[type=range]");
  const times = [];
  for (let step = 60; step >= 0; step--) {
    slider.value = +slider.min + ((slider.max - slider.min) * step) / 60;
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    times.push(performance.now());
  }
  return [(times[60] - times[0]) / 60, Math.max(...times.slice(1).map((t, n) => t - times[n]))];
}"""


def dated(data: Path, size: int) -> Iterator[Json]:
    """Spread over three years, in conversations of their own lengths."""
    first = datetime(2023, 1, 1, tzinfo=UTC)
    distinct = corpus.conversations(corpus.longmemeval(data))
    said = (message for message in corpus.messages(distinct, size) if message["text"].strip())
    for message in islice(said, size):
        days = random.Random(message["conversation_id"]).uniform(0, DAYS)
        yield {**message, "timestamp": (first + timedelta(days)).isoformat()}


def mind_of(data: Path, kept: Path, size: int) -> Home:
    home = Home(kept / f"web-{size}")
    if not home.path.exists():
        for setting in ("embedding_model", "entailment_model"):
            home.run("config", "set", setting, "none")
        home.run("config", "set", "consolidate_hour", "-1")
        home.run("import", write_lines(kept / "web.jsonl", dated(data, size)))
    home.run("consolidate")
    return home


def paths_in(home: Home) -> dict[str, str]:
    turn = home.run("recall", "recipe", "--kind", "message")["results"][0]["id"]
    fact = home.run("list", "--kind", "fact", "--limit", 1)["items"][0]["id"]
    entity = home.run("graph")["entities"][0]["name"]
    return {
        "Search, with the recent": "search",
        "A conversation": f"item/{turn}",
        "Timeline": "timeline",
        "Wiki's index": "wiki",
        "A wiki page": "wiki/Profile",
        "Facts": "facts",
        "A fact": f"facts/{fact}",
        "Graph": "graph",
        "An entity": f"graph/{quote(entity, safe='')}",
        "Trust": "trust",
    }


def use(page: Page, paths: dict[str, str]) -> dict[str, list[list[float]]]:
    times: dict[str, list[list[float]]] = defaultdict(list)
    page.evaluate(OPENING, "/search")
    for word in WORDS:
        for length in range(3, len(word) + 1):
            times["A key in the search box"].append(page.evaluate(TYPING, word[:length]))
    for _ in range(TRIES):
        for name, path in paths.items():
            page.evaluate(OPENING, "/import")
            times[name].append(page.evaluate(OPENING, f"/{path}"))
            if path == "graph":
                times["A step of the date slider"].append(page.evaluate(SLIDING))
    return times


def measure(home: Home) -> dict[str, list[list[float]]]:
    paths = paths_in(home)
    with home.serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(server["url"])
        page.get_by_role("searchbox").wait_for()
        refused: list[str] = []
        page.on("response", lambda reply: None if reply.ok else refused.append(reply.url))
        times = use(page, paths)
        assert not refused, refused
        return times


def report(data: Path, kept: Path) -> None:
    homes = [mind_of(data, kept, size) for size in SIZES]
    small, large = map(measure, homes)
    for home in homes:
        counts = home.run("status")["counts"]
        print(f"{counts['messages']:,} messages and {counts['facts']:,} facts")
    rows = []
    for name, tries in large.items():
        few, many = (median(shown for shown, _ in each) for each in (small[name], tries))
        slowest, longest_frame = map(max, zip(*tries, strict=True))
        cells = (f"{few:.0f}", f"{many:.0f}", f"{many / few:.1f}", f"{slowest:.0f}")
        rows.append([name, *cells, f"{longest_frame:.0f}"])
    sizes = [f"{size:,}" for size in SIZES]
    print_table(["Milliseconds", *sizes, "Ratio", "Slowest", "Longest frame"], rows)
