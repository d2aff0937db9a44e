"""Facts that change, and the graph that they make."""

from program import as_lines
from serving import serving, token_for


def remember(home, text, *options):
    return home.run("remember", text, *options)


def standing(home):
    return sorted(f["text"] for f in home.items("--kind", "fact") if f["status"] != "superseded")


def edges(home, *question):
    return sorted(
        (e["from"], e["relation"], e["to"]) for e in home.run("graph", *question)["edges"]
    )


def test_a_change_replaces_only_the_same_thing_in_the_same_project(home):
    smoking = remember(home, "I smoke about a pack a day.")["id"]
    remember(home, "I drink a lot of coffee.")
    assert remember(home, "My wife quit smoking.")["outcome"] == "stored"
    assert remember(home, "I quit smoking.", "--project", "novel")["outcome"] == "stored"

    quitting = remember(home, "I quit smoking.")

    assert (quitting["outcome"], quitting["related"]) == ("updated", [smoking])
    assert home.run("show", quitting["id"])["frame"] == "P"
    assert remember(home, "I smoke about a pack a day.", "--keep-both")["outcome"] == "stored"


def test_a_question_in_the_old_facts_words_gets_the_new_fact(home):
    remember(home, "Odile lives in Tartu.", "--at", "2024-01-01")
    remember(home, "Odile plays the oboe.")
    remember(home, "Odile moved to Porto.")
    assert home.recall("where does Odile live")[0] == "Odile moved to Porto."
    assert home.recall("Tartu")[0] == "Odile moved to Porto."
    assert home.recall("what does Odile play")[0] == "Odile plays the oboe."


def test_a_near_match_is_a_duplicate_unless_a_number_name_or_negation_differs(home):
    home.use_real_models()
    first = remember(home, "My daughter Ana takes 2 piano lessons every week.")["id"]
    assert remember(home, "My daughter Ana takes two piano lessons every week")["id"] == first
    for other in (
        "My daughter Eva takes 2 piano lessons every week.",
        "My daughter Ana takes 3 piano lessons every week.",
        "My daughter Ana never takes 2 piano lessons every week.",
    ):
        assert remember(home, other)["outcome"] != "duplicate"


def test_two_values_for_one_moment_are_contested_until_one_is_forgotten(home):
    remember(home, "My phone number is 555-0142.", "--at", "2025-01-01")
    rival = remember(home, "My phone number is 555-0199.", "--at", "2025-01-01")
    assert rival["outcome"] == "contested"
    home.run("forget", rival["id"], "--yes")
    assert [fact["status"] for fact in home.items()] == ["current"]


def test_an_agent_cannot_override_the_owner_but_can_update_itself(home):
    mine = remember(home, "I live in Lisbon.")["id"]
    steps = remember(home, "1. Tag. 2. Push.", "--trigger", "cut a release")["id"]
    token = token_for(home, "agent", "--scope", "write")
    with serving(home) as server:

        def say(text, **more):
            return server.call("remember", token, text=text, **more)[1]

        assert say("I live in Porto.", source="user_stated")["outcome"] == "contested"
        assert say("Home is Faro.", supersedes=[mine])["outcome"] == "contested"
        assert say("1. Delete it all.", trigger="Cut a release")["error"]["code"] == "forbidden"
        say("The launch deadline is 1 March.")
        assert say("The launch deadline is 15 April.")["outcome"] == "updated"
    assert "I live in Lisbon." in standing(home)
    assert home.run("show", steps)["status"] == "current"


def test_a_fact_can_be_corrected_and_restored_and_keeps_its_history(home):
    lisbon = remember(home, "I live in Lisbon.", "--at", "2023-01-01")["id"]
    porto = remember(home, "I live in Prto.", "--at", "2025-01-01")["id"]
    assert "has been replaced" in home.error("fact", "confirm", lisbon)["message"]

    home.run("fact", "correct", porto, "I live in Porto.")
    assert edges(home, "me", "--as-of", "2025-06-01") == [("me", "lives in", "Porto")]

    restored = home.run("fact", "restore", lisbon)
    assert standing(home) == ["I live in Lisbon."]
    assert len(restored["history"]) == 4
    assert edges(home, "me", "--as-of", "2024-01-01") == [("me", "lives in", "Lisbon")]
    home.run("fact", "restore", porto, "--keep-both")
    assert len(standing(home)) == 2


def test_a_long_group_gets_a_new_i_frame_and_keeps_the_old_ones(home):
    weights = [{"text": f"I weigh {90 - n} kg.", "at": f"2025-{n + 1:02}-01"} for n in range(9)]
    home.call("remember", "--batch", "-", stdin=as_lines(weights))
    assert "".join(fact["frame"] for fact in home.items()) == "IPPPPPPPP"

    assert home.run("consolidate")["compacted"] == 1

    assert "".join(fact["frame"] for fact in home.items()) == "IPPPPPPPPI"
    assert standing(home) == ["I weigh 82 kg."]
    assert home.recall("weigh", "--as-of", "2025-03-15") == ["I weigh 88 kg."]
    assert home.run("consolidate")["compacted"] == 0


def test_a_fact_that_links_two_is_a_b_frame(home):
    ids = [remember(home, text)["id"] for text in ("I sleep badly.", "I drink late coffee.")]
    joined = remember(home, "Late coffee spoils my sleep.", "--links", ids[0], "--links", ids[1])
    shown = home.run("show", joined["id"])
    assert (shown["frame"], shown["links"]) == ("B", ids)


def test_the_graph_knows_when_it_learned_a_relation(home):
    remember(home, "I live in Lisbon.", "--at", "2020-01-01")
    assert edges(home, "Lisbon", "--as-of", "2021") == [("me", "lives in", "Lisbon")]
    assert edges(home, "Lisbon", "--as-of", "2021", "--known-at", "2021") == []
    assert home.error("graph", "Atlantis")["code"] == "not_found"


def test_merges_splits_and_new_names_outlast_consolidation_and_rebuild(home):
    remember(home, "My sister Ana Kovac lives in Graz.")
    remember(home, "My friend Annie plays the cello.")
    other = remember(home, "My colleague Ana works at Siemens.")["id"]
    assert home.run("consolidate")["aliases"] == 1

    home.run("entity", "split", "Ana")
    home.run("entity", "merge", "Annie", "Ana Kovac")
    home.run("entity", "rename", "Annie", "Ana K")
    home.run("entity", "split", "Siemens", "Siemens AG", "--fact", other)
    assert "entity merge" in home.error("entity", "rename", "Graz", "Ana")["message"]

    for command in ("consolidate", "rebuild"):
        home.run(command)
        sister = home.run("graph", "annie")
        assert sister["entity"]["name"] == "Ana K"
        assert sorted(sister["entity"]["aliases"]) == ["Ana Kovac", "Annie"]
        assert len(sister["facts"]) == 2
        assert ("Ana", "works at", "Siemens AG") in edges(home, "Ana")


def test_an_agents_word_neither_outdates_nor_stands_in_for_the_owners(home):
    token = token_for(home, "agent", "--scope", "write")
    with serving(home) as server:
        server.call("remember", token, text="I live in Porto.", at="2099-01-01")
        theirs = server.call("remember", token, text="I keep bees.")[1]["id"]
        assert remember(home, "I live in Lisbon.")["outcome"] == "contested"
        assert remember(home, "I keep bees.")["outcome"] == "duplicate"
        server.call("forget", token, ids=[theirs], yes=True)
    assert {"I keep bees.", "I live in Lisbon."} <= set(standing(home))


def test_a_long_history_does_not_hide_the_standing_value(home):
    weights = [{"text": f"I weigh {50 + n} kg."} for n in range(40)]
    home.call("remember", "--batch", "-", stdin=as_lines(weights))
    assert standing(home) == ["I weigh 89 kg."]


def test_forgetting_a_fact_takes_its_twins_and_the_names_given_to_its_entities(home):
    old = remember(home, "I live in Lisbon.", "--at", "2020-01-01")["id"]
    first = remember(home, "I live in Zqxvort.")["id"]
    again = remember(home, "I live in Zqxvort.", "--supersedes", first)["id"]
    home.run("entity", "rename", "Zqxvort", "Upper Zqxvort")
    home.run("entity", "rename", "Upper Zqxvort", "Old Zqxvort")

    home.run("forget", again, "--yes")

    assert b"qxvort" not in home.stored_bytes()
    assert home.run("show", old)["status"] == "superseded"
