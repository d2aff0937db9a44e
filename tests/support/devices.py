"""Several homes in one test, and their pairing."""

from program import Home


def new_home(folder, name):
    (folder / name).mkdir()
    home = Home((folder / name).resolve())
    home.run("config", "set", "embedding_model", "none")
    return home


def host_of(server):
    return server.address.split("//")[1]


def pair(host, server, guest, *options):
    """The guest is named after its folder. Gives the reply of its `device join`."""
    code = host.run("device", "invite", "--name", guest.scratch.name, *options)["code"]
    return guest.run("device", "join", host_of(server), code)


def device(home, name):
    return next(each for each in home.run("device")["devices"] if each["name"] == name)


def holds(home, text):
    return text.encode() in home.stored_bytes()


def views(home):
    return home.items("--restricted", "--versions")
