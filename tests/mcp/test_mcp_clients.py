"""The official clients, on both transports and in both eras. They check the output schemas."""

import asyncio
import json
import subprocess
from pathlib import Path

import httpx2
import pytest
from mcp.client.streamable_http import streamable_http_client
from mcp_wire import NODE, STATELESS
from program import PROGRAM
from serving import serving, token_for

from mcp import Client, StdioServerParameters

REVISIONS = {"legacy": "2025-11-25", "auto": STATELESS}
# SAVED stands for the id that the first call gives.
CALLS = [
    ("remember", {"text": "The deploy day is Thursday, café after."}),
    ("recall", {"query": "kayak"}),
    ("show", {"id": "SAVED"}),
    ("context", {"query": "my kayak"}),
    ("wiki", {}),
    ("forget", {"ids": ["SAVED"]}),
    ("show", {"id": "SAVED"}),
]


@pytest.fixture(params=["stdio", "http"])
def endpoint(request, home):
    home.run("remember", "My kayak is orange.")
    if request.param == "stdio":
        yield {"command": str(PROGRAM)}
        return
    token = token_for(home, "agent", "--scope", "write")
    with serving(home) as server:
        yield {"url": f"{server.address}/mcp", "token": token}


def check(seen):
    assert "remember" in seen["instructions"]
    assert {tool["name"] for tool in seen["tools"]} == {name for name, _ in CALLS}
    assert all(tool["outputSchema"] for tool in seen["tools"])
    assert seen["resources"] == []
    assert seen["templates"][0]["uriTemplate"] == "keepstone://wiki/{name}"
    *results, gone = seen["results"]
    saved, found, shown, context, wiki, receipt = (r["structuredContent"] for r in results)
    assert found["results"][0]["text"] == "My kayak is orange."
    assert shown["text"] == CALLS[0][1]["text"]
    assert "orange" in context["text"]
    assert (wiki["pages"], receipt["erased"], gone["isError"]) == ([], [saved["id"]], True)


async def through_python(home, endpoint, mode):
    headers = {"Authorization": f"Bearer {endpoint.get('token')}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http:
        if "url" in endpoint:
            server = streamable_http_client(endpoint["url"], http_client=http)
        else:
            server = StdioServerParameters(**endpoint, args=["mcp"], env=home.env, cwd=home.scratch)
        async with Client(server, mode=mode, read_timeout_seconds=120) as client:
            results = []
            for name, given in CALLS:
                saved = results[0]["structuredContent"]["id"] if results else ""
                arguments = json.loads(json.dumps(given).replace("SAVED", saved))
                results.append((await client.call_tool(name, arguments)).model_dump(by_alias=True))
            templates = (await client.list_resource_templates()).resource_templates
            return {
                "revision": client.protocol_version,
                "instructions": client.instructions,
                "tools": (await client.list_tools()).model_dump(by_alias=True)["tools"],
                "resources": (await client.list_resources()).resources,
                "templates": [template.model_dump(by_alias=True) for template in templates],
                "results": results,
            }


@pytest.mark.parametrize("mode", REVISIONS)
def test_the_python_client(home, endpoint, mode):
    seen = asyncio.run(through_python(home, endpoint, mode))
    assert seen["revision"] == REVISIONS[mode]
    check(seen)


@pytest.mark.parametrize(
    ("library", "mode"), [("sdk", "legacy"), ("client", "legacy"), ("client", "auto")]
)
def test_the_typescript_clients(home, endpoint, library, mode):
    plan = json.dumps({"library": library, "mode": mode, "calls": CALLS, **endpoint})
    command = [NODE, Path(__file__).with_name("driver.js"), plan]
    output = subprocess.check_output(command, env=home.env, cwd=home.scratch, timeout=120)
    seen = json.loads(output)
    assert library == "sdk" or seen["revision"] == REVISIONS[mode]
    check(seen)
