"""A consolidated mind, as its JSON commands show it."""

from collections import defaultdict
from collections.abc import Iterable

from driver import Home, Json
from planted import SPEAKERS, Pair

RESULTS = 5


class Snapshot:
    """A turn is known by the id that it was imported with, or that `named` gives its fact."""

    def __init__(
        self,
        home: Home,
        turns: Iterable[str],
        pairs: list[Pair],
        named: dict[str, str] | None = None,
    ) -> None:
        self.items = {item["id"]: item for item in home.run("list", "--all", "--versions")["items"]}
        self.facts = [item for item in self.items.values() if item["kind"] == "fact"]
        known = set(turns)
        self.turn_of: dict[str, str] = {
            id: item["source_id"] if item.get("source_id") in known else id
            for id, item in self.items.items()
        } | (named or {})
        self.rejected, self.skipped, self.contests = (
            home.run("review", what, "--all")["entries"]
            for what in ("rejected", "skipped", "contested")
        )
        names = [page["name"] for page in home.run("wiki", "list")["pages"]]
        self.pages = [home.run("wiki", "show", "--", name) for name in names]
        self.broken_links: list[Json] = home.run("wiki", "health")["broken_links"]
        # What the page of the person whose facts change said before they did.
        self.first_claims: list[Json] = []
        if (changing := SPEAKERS["change"]) in names:
            versions = home.run("wiki", "history", changing)["versions"]
            first = min(version["version"] for version in versions)
            self.first_claims = home.run("wiki", "show", changing, "--version", first)["claims"]
        asked = ({"query": pair.question, "now": pair.now} for pair in pairs)
        replies = home.batch("recall", asked, "-k", RESULTS) if pairs else []
        self.hits = {pair: reply["results"] for pair, reply in zip(pairs, replies, strict=True)}
        self.histories = {
            fact["id"]: {each["id"] for each in home.run("fact", "history", fact["id"])["history"]}
            for fact in self.retired(turn for pair in pairs for turn in pair.first)
        }

    def origin(self, item: Json) -> Json:
        """The first fact in these words: a confirmed or compacted one derives from that."""
        while item["sources"] and self.items.get(item["sources"][0], {}).get("kind") == "fact":
            item = self.items[item["sources"][0]]
        return item

    def turn(self, item: Json) -> str:
        """The turn that a message is, or that a fact or a rejected claim came from."""
        first = self.origin(item)
        source: str = (first["sources"] or [first["id"]])[0]
        return self.turn_of.get(source, source)

    def facts_of(self, turns: Iterable[str]) -> list[Json]:
        wanted = set(turns)
        return [fact for fact in self.facts if self.turn(fact) in wanted]

    def claims(self) -> dict[str, Json]:
        return {claim["id"]: claim for page in self.pages for claim in page["claims"]}

    def shown(self) -> list[Json]:
        """The facts on a page. A repeat is there through the fact that it restates."""
        claims = self.claims()
        sources: dict[str, set[str]] = defaultdict(set)
        for claim in claims.values():
            sources[claim["text"]].update(claim["sources"])
        return [
            fact
            for fact in self.facts
            if claims.keys() & {fact["id"], *fact["restates"]}
            or sources[fact["text"]] & set(fact["sources"][:1])
        ]

    def retired(self, turns: Iterable[str]) -> list[Json]:
        """Those of the turns' facts that a fact in other words has replaced."""
        kept = {fact["text"] for fact in self.facts if fact["status"] != "superseded"}
        return [
            fact
            for fact in self.facts_of(turns)
            if fact["status"] == "superseded" and not fact["restates"] and fact["text"] not in kept
        ]

    def recalled(self, pair: Pair) -> list[str]:
        """The turns behind the results, best first, each followed by those of its rivals."""
        ids = (each["id"] for hit in self.hits[pair] for each in (hit, *hit["rivals"]))
        return [self.turn(self.items[id]) for id in ids]
