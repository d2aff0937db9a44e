"""An invented year of chats and notes, in the formats that people export."""

import json
from datetime import datetime, timedelta
from uuid import UUID

CHATGPT = {
    ("Finding a flat", "2025-02-08"): [
        "I live in Porto. I work at Tidewater Labs as a hydrologist. How far is too far to cycle?",
        "Most people are content with **up to 30 minutes**. Porto's hills make that nearer 6 km.",
    ],
    ("Glaze for the bowls", "2025-05-12"): [
        "I take a pottery class every Tuesday with my friend Inês. What glaze is dark and glossy?",
        "Two would suit stoneware:\n\n1. **Tenmoku**, which breaks to rust on the rims.\n"
        "2. **Oil spot**, which needs a thicker coat.\n\nFire either to `cone 10`.",
        "Tenmoku it is. I prefer celadon for porcelain.",
    ],
    ("Settling in a greyhound", "2025-09-03"): [
        "We adopted a retired greyhound on Saturday. Her name is Biscuit and she refuses to climb "
        "the stairs.",
        "Racing kennels have no stairs, so a greyhound may never have seen any. Try this:\n\n"
        "- Lay a runner, for grip.\n- Put a treat on every step.\n- Go **up** before you try down.",
        "Thanks. My neighbour Tomás walks Biscuit on Fridays.",
        "Then show him the routine too, so that she gets the same cues from both of you.",
    ],
    ("A cake for Ana", "2025-11-14"): [
        "My sister Ana is allergic to walnuts. She loved the plum cake at Café Müller.",
        "A yeasted *Zwetschgenkuchen* has no nuts. Top it with an oat crumble.",
    ],
    ("Winter coats for dogs", "2025-11-20"): [
        "Does a greyhound need a coat at eight degrees?",
        "Usually. With thin skin and little fat, a greyhound feels cold below about ten.",
    ],
}
CLAUDE = {
    ("Unpacking", "2025-10-06"): [
        "I moved to Lisbon last week. My brother Rui lives in Braga.",
        "Welcome to Lisbon! Register your new address within fifteen days.",
    ],
    ("The tide gauge", "2025-11-14"): [
        "My colleague Mei built the Heron tide gauge with me. I want to publish its data by May.",
        "Start with a data dictionary:\n\n| Column | Unit |\n|---|---|\n| level | mm |\n",
    ],
    ("Evenings", "2025-11-27"): [
        "My friend Inês works at Tidewater Labs. I swim every Sunday morning.",
        "Sea or pool? In November the estuary is near fifteen degrees.",
    ],
}
NOTE = "---\ndate: 2025-11-03\n---\n# Garden\n\nThe quince was pruned, and the **fig** wrapped.\n"


def turns_of(chats, first_number):
    for number, ((title, day), texts) in enumerate(chats.items(), first_number):
        start = datetime.fromisoformat(f"{day}T18:00Z")
        turns = [
            (str(UUID(int=number << 16 | n + 1)), start + timedelta(minutes=n), n % 2 == 0, text)
            for n, text in enumerate(texts)
        ]
        yield str(UUID(int=number << 16)), title, turns


def chatgpt_export(chats=CHATGPT):
    conversations = []
    for name, title, turns in turns_of(chats, 1):
        mapping, parent = {}, None
        for node, time, is_user, text in turns:
            message = {
                "author": {"role": "user" if is_user else "assistant"},
                "create_time": time.timestamp(),
                "content": {"content_type": "text", "parts": [text]},
            }
            mapping[node], parent = {"parent": parent, "message": message}, node
        conversations.append(
            {"id": name, "title": title, "current_node": parent, "mapping": mapping}
        )
    return json.dumps(conversations)


def claude_export():
    return json.dumps(
        [
            {
                "uuid": name,
                "name": title,
                "chat_messages": [
                    {
                        "uuid": node,
                        "sender": "human" if is_user else "assistant",
                        "created_at": time.isoformat(),
                        "text": text,
                    }
                    for node, time, is_user, text in turns
                ],
            }
            for name, title, turns in turns_of(CLAUDE, 100)
        ]
    )


def live_a_year(home):
    """Leaves facts, one that was replaced, a contradiction, a procedure and a wiki."""
    home.run("import", home.write("chatgpt.json", chatgpt_export()))
    home.run("import", home.write("claude.json", claude_export()))
    home.run("import", home.write("Garden.md", NOTE), "--project", "garden")
    home.run("consolidate")
    for text in ("My dentist is Dr Sousa.", "My dentist is Dr Pereira."):
        home.run("remember", text, "--at", "2025-11-01")
    steps = "1. Copy the template.\n2. Bill {client}.\n3. Send it as a PDF."
    home.run("remember", steps, "--trigger", "send an invoice")
    home.run("consolidate")
