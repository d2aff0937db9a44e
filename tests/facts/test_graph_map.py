"""The graph as it is drawn, and finding an entity by part of a name."""


def remember(home, text, when, *options):
    return home.run("remember", text, "--at", when, *options)["id"]


def year(time):
    return time and int(time[:4])


def stretches(drawn):
    return [(e["to"], year(e["valid_from"]), year(e["valid_to"])) for e in drawn["edges"]]


def names(reply):
    return sorted(entity["name"] for entity in reply["entities"])


def test_a_map_has_one_edge_for_each_stretch_of_time_that_a_relation_held(home):
    assert home.run("graph", "--map")["entities"] == []
    remember(home, "I live in Lisbon.", 2018)
    wrong = remember(home, "I live in Prato.", 2020)
    home.run("fact", "correct", wrong, "I live in Porto.")
    remember(home, "I live in Lisbon.", 2022)
    again = remember(home, "I live in Lisbon, by the river.", 2023, "--keep-both")

    drawn = home.run("graph", "--map")

    assert stretches(drawn) == [
        ("Lisbon", 2018, 2020),
        ("Porto", 2020, 2022),
        ("Lisbon", 2022, None),
    ]
    assert (drawn["edges"][-1]["id"], drawn["edges"][-1]["status"]) == (again, "current")
    nodes = [(e["name"], year(e["since"]), e["is_owner"]) for e in drawn["entities"]]
    assert nodes == [("me", 2018, True), ("Lisbon", 2018, False), ("Porto", 2020, False)]
    links = [
        (link["from"], link["to"], link["facts"], year(link["since"])) for link in drawn["links"]
    ]
    assert links == [("me", "Lisbon", 3, 2018), ("me", "Porto", 1, 2020)]
    assert (drawn["entity"], drawn["facts"], drawn["total"]) == (None, [], 4)
    assert "me ↔ Lisbon  3 facts since 2018-01-01" in home.call("graph", "--map").stdout


def test_a_map_goes_by_chief_names_and_the_owners_name_and_hides_what_is_restricted(home):
    remember(home, "My sister Ana Kovac lives in Graz.", 2020)
    remember(home, "My friend Annie works at Siemens.", 2021)
    remember(home, "My doctor Weber treats Annie.", 2022, "--privacy", "restricted")
    home.run("entity", "merge", "Annie", "Ana Kovac")
    home.run("config", "set", "my_name", "Mira")

    drawn = home.run("graph", "annie", "--map")

    assert drawn["entity"] == {
        "name": "Ana Kovac",
        "sort": "person",
        "facts": 2,
        "aliases": ["Annie"],
    }
    assert names(drawn) == ["Ana Kovac", "Graz", "Mira", "Siemens"]
    ends = {joint[end] for joint in drawn["edges"] + drawn["links"] for end in ("from", "to")}
    assert sorted(ends) == names(drawn)
    assert home.run("graph", "me", "--map")["entity"]["name"] == "Mira"
    assert "Weber" in names(home.run("graph", "annie", "--map", "--restricted"))
    assert home.error("graph", "Weber", "--map")["code"] == "not_found"
    assert home.error("graph", "me", "--map", "--as-of", 2021, status=2)["code"] == "usage"


def test_entities_are_found_by_part_of_any_name(home):
    remember(home, "My sister Ana Kovac lives in Zürich.", 2020)
    remember(home, "My friend Zuri works at Siemens.", 2021)
    remember(home, "My doctor Zurbrigg is kind.", 2022, "--privacy", "restricted")
    home.run("entity", "merge", "Zuri", "Ana Kovac")
    home.run("entity", "merge", "Zurbrigg", "Siemens")
    assert names(home.run("graph", "--matching", "ZUR")) == ["Ana Kovac", "Zürich"]
    assert names(home.run("graph", "--matching", "a ková")) == ["Ana Kovac"]
    assert names(home.run("graph", "--matching", "brigg", "--restricted")) == ["Siemens"]
    assert home.call("graph", "--matching", "brigg").stdout == "No entities.\n"
    assert home.error("graph", "me", "--matching", "a", status=2)["code"] == "usage"
