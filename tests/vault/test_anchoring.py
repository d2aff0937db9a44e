"""`anchor` and `verify --chain`, against Foundry's anvil."""

import base64
import hashlib
import json
import shutil
import sqlite3
import subprocess
import threading
from contextlib import closing
from pathlib import Path

import pytest
from chain_node import LONDON_WITH_FREE_GAS, anvil, relayed
from copies import machine, put_back
from program import ROOT
from pymerkle import InmemoryTree


@pytest.fixture(scope="module")
def node_url():
    with anvil(*LONDON_WITH_FREE_GAS) as url:
        yield url


@pytest.fixture
def chain(node_url):
    with relayed(node_url) as made:
        yield made


@pytest.fixture
def anchored(home, chain):
    home.run("remember", "I keep bees.")
    return home.run("anchor", "setup", chain.url)


def consolidate(home, text):
    home.load([text])
    return home.run("consolidate")


def problems(home):
    done = home.call("--json", "verify", "--chain")
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["ok"]) == (1, False)
    return " ".join(reply["problems"])


def logged(chain, status):
    """Each anchor as (log, size, root), from the node's event logs, which Keepstone never reads."""
    account = "0x" + status["account"][2:].zfill(64)
    wanted = {"address": status["contract"], "fromBlock": "0x0", "topics": [None, account]}
    return [
        (log["topics"][2][2:], int(log["data"][2:66], 16), log["data"][66:])
        for log in chain.ask("eth_getLogs", wanted)
    ]


def call_data(chain, signature, *numbers):
    selector = chain.ask("web3_sha3", "0x" + signature.encode().hex())[:10]
    return selector + "".join(f"{number:064x}" for number in numbers)


def test_the_committed_code_is_what_the_contract_compiles_to():
    compiled = subprocess.check_output(["node", ROOT / "contracts/compile.mjs"], text=True)
    assert compiled == (ROOT / "src/vault/chain/contract_code.h").read_text()


def test_anchoring_is_off_until_it_is_set_up(home):
    assert home.run("anchor")["on"] is False
    assert not home.path.exists()
    assert consolidate(home, "I live in Graz.")["anchored"] is None
    assert len(home.run("anchor")["account"]) == 42
    for words in (["anchor", "send"], ["verify", "--chain"]):
        assert "anchor setup" in home.error(*words)["message"]
    assert home.error("anchor", "setup", status=2)["code"] == "usage"
    assert home.error("anchor", "setup", "nowhere")["code"] == "invalid_input"


def test_each_consolidations_root_reaches_the_chain_and_only_hashes_leave(home, chain, anchored):
    for text in ("I live in Graz.", "My sister Mira is a pilot."):
        assert consolidate(home, text)["anchored"] == 1
    asked = len(chain.requests)
    assert home.run("consolidate")["anchored"] == 0
    assert len(chain.requests) == asked
    assert home.run("anchor", "send")["sent"] == 0

    with closing(sqlite3.connect(home.mind)) as db:
        types, entries = zip(*db.execute("SELECT type, bytes FROM envelopes"), strict=True)
    tree = InmemoryTree.init_from_entries(list(entries))
    saved = home.run("prove", "--checkpoint")
    name = Path(saved["path"]).read_text().split("\n")[0]
    sizes = [size for size, kind in enumerate(types) if kind == "anchor"]
    assert [types[size - 1] for size in sizes[1:]] == ["run", "run"]
    assert logged(chain, anchored) == [
        (hashlib.sha256(name.encode()).hexdigest(), size, tree.get_root(size).hex())
        for size in sizes
    ]
    found = home.run("verify", "--chain")["chain"]
    assert (found["anchors"], found["events"]) == (3, sizes[-1])

    sent = json.dumps(chain.requests)
    assert saved["signers"][0]["key"] not in sent
    for secret in ("bees", "Graz", "Mira", "personal", saved["mind_id"]):
        assert secret not in sent
        assert secret.encode().hex() not in sent
    for anchor in home.run("anchor")["anchors"]:
        transaction = chain.ask("eth_getTransactionByHash", anchor["transaction"])
        assert len(bytes.fromhex(transaction["input"][2:])) == 4 + 3 * 32
        assert (transaction["from"], int(transaction["chainId"], 16)) == (anchored["account"], 1337)


def test_roots_wait_while_the_chain_is_down_and_each_is_sent_later(home, chain, anchored):
    chain.go_down()
    for text in ("I live in Graz.", "My sister Mira is a pilot."):
        reply = consolidate(home, text)
        assert reply["anchored"] == 0
        assert "stays queued" in reply["notices"][-1]
    home.run("rebuild")
    assert home.run("anchor")["queued"] == 2
    assert home.error("anchor", "send")["code"] == "unreachable"
    assert home.error("verify", "--chain")["code"] == "unreachable"
    assert home.run("verify")["ok"]

    chain.come_back()
    assert home.run("consolidate")["anchored"] == 2
    assert home.run("anchor")["queued"] == 0
    assert home.run("verify", "--chain")["chain"]["anchors"] == len(logged(chain, anchored)) == 3


def test_a_crash_with_a_transaction_in_the_pool_sends_nothing_twice(home, chain, anchored):
    waiting = threading.Event()

    def notice_waiting(request):
        if request["method"] == "eth_getTransactionReceipt":
            waiting.set()
        return chain.forward(request)

    def mine_at_the_second_look(request):
        if [r["params"][-1:] for r in chain.requests].count(["pending"]) == 2:
            chain.ask("evm_mine")
        return chain.forward(request)

    home.load(["I live in Graz."])
    chain.ask("evm_setAutomine", False)
    try:
        chain.answer = notice_waiting
        with home.start("consolidate") as process:
            assert waiting.wait(120)
            process.kill()
        assert home.run("anchor")["queued"] == 1
        chain.requests.clear()
        chain.answer = mine_at_the_second_look
        status = home.run("anchor", "send")
    finally:
        chain.ask("evm_setAutomine", True)
    assert (chain.transactions_sent(), status["queued"], len(status["anchors"])) == (0, 0, 2)
    assert home.run("verify", "--chain")["chain"]["anchors"] == 2


def test_the_chain_shows_a_history_that_was_rewritten_and_signed_again(home, chain, anchored):
    earlier = shutil.copytree(home.path, home.scratch / "earlier")
    home.run("remember", "The boat is Bruno's.")
    home.run("anchor", "send")

    put_back(earlier, home)
    assert "Rollback" in problems(home)
    home.run("remember", "The boat is mine.")
    assert home.run("verify")["ok"]
    assert "Rewritten" in problems(home)
    assert home.run("anchor", "send")["sent"] == 0
    home.run("remember", "I like figs.")
    again = home.run("anchor", "send")
    assert (again["sent"], "disagree" in again["notices"][0]) == (1, True)
    assert "Rewritten" in problems(home)

    for path in home.path.rglob("personal.*"):
        path.unlink()
    home.run("remember", "The boat was always mine.")
    assert "no anchor of this mind" in problems(home)


def test_a_copy_finds_its_contract_and_a_lost_writer_is_noticed(home, chain, anchored):
    copy = machine(home, "copy")
    copy.path.mkdir()
    shutil.copy(home.mind, copy.mind)
    copy.run("remember", "I keep goats.")

    status = copy.run("anchor", "setup", chain.url)
    assert (status["contract"], status["account"]) == (anchored["contract"], anchored["account"])
    assert copy.run("verify", "--chain")["chain"]["anchors"] == 2
    assert "a writer that the mind does not have" in problems(home)
    assert home.run("anchor", "setup", chain.url, "--fresh")["contract"] != anchored["contract"]
    assert home.run("verify", "--chain")["ok"]


def test_minds_share_the_contract_and_forgetting_leaves_the_anchors_true(home, chain, anchored):
    home.run("remember", "The deploy day is Thursday.", "--mind", "work")
    work = home.run("anchor", "send", "--mind", "work")
    assert (work["contract"], work["sent"]) == (anchored["contract"], 1)
    assert work["account"] != anchored["account"]
    home.run("forget", "--matching", "bees", "--yes")
    for mind in ("personal", "work"):
        assert home.run("verify", "--chain", "--mind", mind)["chain"]["anchors"] == 1

    assert home.run("anchor", "off")["on"] is False
    assert consolidate(home, "I live in Graz.")["anchored"] is None
    status = home.run("anchor", "setup", chain.url)
    assert (status["contract"], status["sent"]) == (anchored["contract"], 1)


def test_a_chain_that_lost_blocks_is_noticed_and_can_be_set_up_again(home, chain):
    home.run("remember", "I keep bees.")
    empty = chain.ask("evm_snapshot")
    first = home.run("anchor", "setup", chain.url)
    with_one = chain.ask("evm_snapshot")
    consolidate(home, "I live in Graz.")

    chain.ask("evm_revert", with_one)
    assert "lacks 1 anchor" in problems(home)
    chain.ask("evm_revert", empty)
    assert "does not have Keepstone's contract" in problems(home)
    assert home.error("anchor", "send")["code"] == "not_found"
    second = home.run("anchor", "setup", chain.url)
    assert second["contract"] != first["contract"]
    assert "are lost" in second["notices"][0]
    assert home.run("verify", "--chain")["ok"]


def test_the_contract_keeps_accounts_apart_and_lets_no_log_shrink(home, chain, anchored):
    [(log, size, _)] = logged(chain, anchored)
    other = chain.ask("eth_accounts")[0]

    def anchor(sender, number):
        data = call_data(chain, "anchor(bytes32,uint64,bytes32)", int(log, 16), number, 7)
        return {"from": sender, "to": anchored["contract"], "data": data, "gasPrice": "0x0"}

    assert chain.ask("eth_call", anchor(anchored["account"], size + 1), "latest") == "0x"
    refused = chain.ask("eth_call", anchor(anchored["account"], size), "latest")
    assert "has not grown" in refused["error"]["message"]
    receipt = chain.ask("eth_sendTransactionSync", anchor(other, size + 1000))
    assert receipt["status"] == "0x1"
    assert home.run("verify", "--chain")["chain"]["anchors"] == 1


def test_anchors_past_the_first_page_are_read(home, chain, anchored):
    chain.ask("anvil_impersonateAccount", anchored["account"])
    prefix = call_data(chain, "anchor(bytes32,uint64,bytes32)", 1)
    chain.ask("evm_setAutomine", False)
    try:
        for size in range(1, 206):
            call = {"from": anchored["account"], "to": anchored["contract"], "gas": hex(140_000)}
            call |= {"gasPrice": "0x0", "data": f"{prefix}{size:064x}{7:064x}"}
            assert "error" not in chain.ask("eth_sendTransaction", call)
        chain.ask("anvil_mine", 2)
    finally:
        chain.ask("evm_setAutomine", True)
    assert "anchored 205 events of a writer" in problems(home)


def test_where_gas_has_a_price_the_error_names_the_account_to_fund(home):
    home.run("remember", "I keep bees.")
    account = home.run("anchor")["account"]
    with anvil() as url, relayed(url) as chain:
        assert account in home.error("anchor", "setup", url)["message"]
        assert home.run("anchor")["on"] is False
        chain.ask("anvil_setBalance", account, hex(10**18))
        assert home.run("anchor", "setup", url)["sent"] == 1
        assert home.run("verify", "--chain")["ok"]


def test_a_node_that_is_still_indexing_is_waited_for(home, chain):
    home.run("remember", "I keep bees.")
    refusals = [
        b'{"error": {"code": -32000, "message": "transaction indexing is in progress"}}'
    ] * 2

    def answer(request):
        is_refused = refusals and request["method"] == "eth_getTransactionReceipt"
        return refusals.pop() if is_refused else chain.forward(request)

    chain.answer = answer
    assert home.run("anchor", "setup", chain.url)["sent"] == 1
    assert chain.transactions_sent() == 2


def test_another_chain_or_another_contract_is_refused(home, chain, anchored):
    home.run("remember", "I like figs.")
    chain.requests.clear()
    wrong = home.error("anchor", "setup", chain.url, "--contract", anchored["account"])
    assert "does not have Keepstone's contract" in wrong["message"]
    home.run("config", "set", "chain_id", 5)
    assert "is of chain 1337" in home.error("anchor", "send")["message"]
    assert chain.transactions_sent() == 0
    again = home.run("anchor", "setup", chain.url, "--contract", anchored["contract"])
    assert (again["chain_id"], again["sent"]) == (1337, 1)


def test_offline_mode_reaches_only_what_is_plainly_loopback(home, chain):
    home.run("remember", "I keep bees.")
    # The same relay, under a name that the guard does not know to be this machine's.
    url = chain.url.replace("127.0.0.1", "node.localhost")
    home.env["no_proxy"] = "*"
    assert "offline mode forbids" in home.error("anchor", "setup", url)["message"]
    assert chain.requests == []
    home.env["KEEPSTONE_OFFLINE"] = "0"
    assert home.run("anchor", "setup", url)["sent"] == 1
    assert "offline mode forbids" in home.error("verify", "--chain", "--offline")["message"]


def test_a_bad_answer_is_an_error_that_keeps_the_nodes_password_to_itself(home, chain, anchored):
    home.run("config", "set", "chain_url", chain.url.replace("//", "//me:hunter2@") + "/hunter2")
    answers = [b"", b"<html>", b"[]", b'{"result": 5}', b'{"result": "0xzz"}', b'{"result": "0x"}']
    answers += [b'{"error": {"message": 3}}', base64.b64encode(bytes(1 << 20))]
    for method in ("eth_chainId", "eth_call"):
        for answer in answers:
            chain.answer = lambda r, m=method, a=answer: a if r["method"] == m else chain.forward(r)
            error = home.error("verify", "--chain")
            assert error["code"] == "unreachable"
            assert "hunter2" not in error["message"]


def test_anchors_and_proofs_outlive_encryption_export_and_restore(home, chain, anchored):
    home.run("mind", "encrypt", "personal", "--key-file", home.scratch / "key")
    assert consolidate(home, "I live in Graz.")["anchored"] == 1
    item = home.items()[0]["id"]
    proof = Path(home.run("prove", item, "--content")["path"]).read_text()
    home.run("export", home.scratch / "vault")

    new = machine(home, "new")
    new.run("restore", home.scratch / "vault", "--no-embed")
    assert Path(new.run("prove", item, "--content")["path"]).read_text() == proof
    assert new.run("anchor", "setup", chain.url)["contract"] == anchored["contract"]
    assert new.run("verify", "--chain")["chain"]["account"] == anchored["account"]
