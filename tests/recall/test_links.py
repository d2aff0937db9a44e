"""A question that only following a link answers."""

import random
from itertools import product

import pytest

FIRST = ["Mira", "Jonas", "Petra", "Omar", "Ilse", "Tomas", "Rosa", "Anders", "Yuki", "Farid"]
LAST = ["Holt", "Varga", "Okafor", "Lindqvist", "Moreau"]
COLOURS = ["Amber", "Cobalt", "Crimson", "Ivory", "Jade", "Ochre", "Sable", "Teal", "Umber", "Rose"]
BIRDS = ["Falcon", "Heron", "Magpie", "Osprey", "Plover"]
TOWNS = ["Tartu", "Graz", "Porto", "Ghent", "Turku", "Brno", "Cork"]


@pytest.mark.parametrize("by_meaning", [False, True], ids=["keyword", "hybrid"])
def test_among_a_hundred_pages_the_one_that_is_linked_is_found(home, by_meaning):
    people = [" ".join(name) for name in product(FIRST, LAST)]
    projects = [" ".join(name) for name in product(COLOURS, BIRDS)]
    random.Random(7).shuffle(people)
    for n, (project, lead) in enumerate(zip(projects, people, strict=True)):
        home.write(f"notes/people/{lead}.md", f"# {lead}\n\nLives in {TOWNS[n % 7]} and cycles.\n")
        home.write(
            f"notes/{project}.md",
            f"# {project}\n\nAudited by [[{people[n - 1]}]].\nIts lead is [[people/{lead}|them]].\n"
            f"It grew out of [[{projects[n - 3]}]].\n",
        )
    if by_meaning:
        home.use_real_models()
    home.run("wiki", "import", home.scratch / "notes")

    question = f"Where does the lead of {projects[17]} live?"
    results = home.run("recall", question, "-k", 3)["results"]
    assert len(results) == 3 and results[0]["via"] is None
    (answer,) = [hit for hit in results if hit["title"] == people[17]]
    assert answer["via"]["step"] == "link"
    assert home.run("show", answer["via"]["from"])["title"] == projects[17]
    assert f"Via [[people/{people[17]}]]" in home.call("recall", question).stdout
    assert answer["id"] in home.run("context", question, "--loose")["sources"]
