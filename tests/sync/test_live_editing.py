"""The real yjs and y-websocket packages edit one page through two replicas."""

from devices import holds, new_home, pair
from live_editors import editors
from serving import serving
from waiting import eventually


def test_editors_on_two_devices_agree_through_a_save_and_an_erasure(tmp_path):
    desk, laptop = homes = new_home(tmp_path, "desk"), new_home(tmp_path, "laptop")
    desk.run("wiki", "edit", "Plan", "--text", "Pack 🎒 first.")

    with editors() as editor, serving(desk) as at_desk:
        pair(desk, at_desk, laptop)
        with serving(laptop) as on_laptop:
            doors = [(server, server.sign_in()) for server in (at_desk, on_laptop)]

            def two_editors(*names, text):
                return [
                    editor(name).connect(*door, "Plan").comes_to(synced=True, text=text)
                    for name, door in zip(names, doors, strict=True)
                ]

            ana, ben = two_editors("Ana", "Ben", text="Pack 🎒 first.")
            ana.do("insert", text=" Then 👩‍👩‍👧 to 北京.")
            ben.do("remove", text="🎒")
            ben.do("insert", at=5, text="🧳")
            both = "Pack 🧳 first. Then 👩‍👩‍👧 to 北京."
            for each in (ana, ben):
                each.comes_to(text=both, present=["Ana", "Ben"])

            for server, token in doors:
                assert server.call("wiki", token, action="edit", name="Plan", text=both)[0] == 200
            for each in (ana, ben):
                each.comes_to(closed=4409)
            cy, di = two_editors("Cy", "Di", text=both)
            di.do("insert", text=" 🎉")
            cy.comes_to(text=both + " 🎉")
            for home in homes:
                assert home.run("wiki", "show", "Plan")["markdown"] == both

            desk.run("forget", desk.run("wiki", "show", "Plan")["notes"]["id"], "--yes")
            di.comes_to(closed=4410)
            two_editors("Eve", "Fay", text="")
            assert eventually(lambda: not holds(laptop, "北京"))
