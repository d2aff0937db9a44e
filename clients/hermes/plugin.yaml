name: keepstone
version: 0.1.0
kind: exclusive
description: "Keepstone: one memory on your own machine, shared with your other agents."
