"""Only the merger consolidates and changes the assistant's identity."""

from devices import device, holds, new_home, pair, views
from program import as_lines
from waiting import eventually


def say(home, text, *options):
    record = {"role": "user", "timestamp": "2026-03-04T10:00Z", "text": text}
    home.run("import", home.write("said.jsonl", as_lines([record])), *options)


def facts(home):
    return home.texts("--kind", "fact")


def test_another_device_submits_and_the_merger_answers(two):
    say(two.laptop, "I work as a nurse in Leeds.")

    submitted = two.laptop.run("consolidate")

    assert submitted["submitted"] and "'desk'" in submitted["notices"][-1]
    assert facts(two.laptop) == []
    assert eventually(lambda: two.laptop.run("sync") and facts(two.laptop))
    assert "nurse" in facts(two.laptop)[0]


def test_a_change_of_identity_waits_for_the_merger(two):
    reply = two.laptop.run("assistant", "set", "--name", "Ada")
    assert reply["identity"]["name"] == "Keepstone" and "proposal" in reply["notices"][0]
    two.laptop.run("sync")
    (proposal,) = two.desk.run("review", "proposals")["entries"]

    assert "Only the merger" in two.laptop.error("assistant", "accept", proposal["id"])["message"]
    two.desk.run("assistant", "accept", proposal["id"])
    two.laptop.run("sync")
    assert two.laptop.run("assistant")["identity"]["name"] == "Ada"


def test_a_stale_mergers_work_becomes_proposals(two):
    desk, laptop = two.desk, two.laptop
    say(desk, "I adopted a greyhound called Biscuit.")
    desk.run("consolidate")
    laptop.run("sync")
    assert laptop.run("device", "merger")["merger"]["epoch"] == 2
    say(desk, "I work as a nurse in Leeds.")
    desk.run("consolidate")
    desk.run("assistant", "set", "--name", "Ada")
    assert len(facts(desk)) == 2

    laptop.run("sync")

    assert device(desk, "laptop")["merger"] and views(desk) == views(laptop)
    assert len(facts(desk)) == 1 and desk.run("assistant")["identity"]["name"] == "Keepstone"
    assert "nurse" not in str(desk.run("wiki", "show", "Profile")) and desk.run("verify")["ok"]
    proposals = laptop.run("review", "proposals")["entries"]
    assert sorted(each["about"] for each in proposals) == ["fact", "identity"]
    for each in proposals:
        laptop.run("assistant", "accept", each["id"])
    laptop.run("sync")
    assert len(facts(desk)) == 2 and desk.run("assistant")["identity"]["name"] == "Ada"
    assert desk.run("review", "proposals")["entries"] == []


def test_the_new_merger_reads_again_what_the_stale_one_read(two):
    two.laptop.run("device", "merger")
    say(two.desk, "My savings are at Quillbank in Graz.")
    two.desk.run("consolidate")
    two.laptop.run("sync")

    assert two.laptop.run("consolidate")["accepted"] == 1
    assert two.laptop.run("review", "proposals")["entries"] == []
    two.laptop.run("forget", two.laptop.items("--kind", "message")[0]["id"], "--yes")
    assert b"Quillbank" not in two.laptop.stored_bytes()


def test_revoking_the_merger_moves_the_lease(two):
    two.desk.run("device", "merger", "laptop")
    reply = two.desk.run("device", "revoke", "laptop")
    assert (reply["merger"]["name"], reply["merger"]["epoch"]) == ("desk", 3)
    assert "revoked" in two.desk.error("device", "merger", "laptop")["message"]
    assert "itself" in two.desk.error("device", "revoke", "desk")["message"]


def test_a_stale_mergers_twin_of_a_fact_is_neither_shared_nor_left_behind(two, tmp_path):
    desk, laptop, work = two.desk, two.laptop, new_home(tmp_path, "work")
    say(desk, "My sister Anna works at Vicuna Labs.", "--privacy", "shareable")
    laptop.run("sync")
    laptop.run("device", "merger")
    for home in desk, laptop:
        home.run("consolidate")
    laptop.run("sync")
    laptop.run("classify", "--matching", "Vicuna", "--privacy", "restricted", "--yes")
    laptop.run("sync")
    pair(desk, two.server, work, "--privacy", "shareable")
    assert not holds(work, "Vicuna")

    laptop.run("forget", laptop.items("--kind", "fact", "--restricted")[0]["id"], "--yes")
    assert laptop.run("review", "proposals", "--restricted")["entries"] == []
