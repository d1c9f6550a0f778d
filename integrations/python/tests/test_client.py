"""Run by integrations/clients_test.go, which puts yore on PATH in a temporary home. All data is made up."""

import asyncio
import os
import socket
import subprocess
import tempfile
import unittest
from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from unittest import mock

from yore_client import AsyncYore, Yore, YoreError
from yore_client.client import PAGE_SIZE

CRATES = [f"crate {n}" for n in range(PAGE_SIZE + 1)]
STOCK = [{"subject": "depot", "predicate": "stores", "object": crate} for crate in CRATES]


def home(city):
    return [{"subject": "Ines", "predicate": "lives_in", "object": city, "exclusive": True}]


def objects(facts):
    return [fact["object"] for fact in facts]


class ClientTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # yore's worker may still be writing
        self.db = Path(self.enterContext(folder), "my memory.db")
        self.memory = self.enterContext(Yore.local(self.db))

    def failure(self, call, *args, **kwargs):
        with self.assertRaises(YoreError) as caught:
            call(*args, **kwargs)
        return caught.exception

    def silent_url(self):
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    def test_the_token_that_the_server_keeps_is_found(self):
        command = ["yore", "serve", "--addr", "127.0.0.1:0", "--no-open", "--db", self.db]
        server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.terminate)
        address, viewer = server.stdout.readline().strip(), server.stdout.readline().strip()
        self.assertEqual(Yore(address).stats()["facts"], 0)
        with mock.patch.dict(os.environ, XDG_DATA_HOME=str(self.db.parent)):
            self.assertEqual(Yore(viewer).stats()["facts"], 0)
            self.assertEqual(self.failure(Yore(address).stats).code, "unauthorized")

    def test_text_outlives_the_server(self):
        receipt = self.memory.remember("Ines lives in Porto.")
        self.memory.close()
        self.assertEqual(self.failure(self.memory.stats).code, "unreachable")
        with Yore.local(self.db) as again:
            self.assertIn("Porto", again.recall("Where does Ines live?", limit=1)[0]["text"])
            self.assertEqual(again.show(receipt["episode"], full=True)["passages"][0]["text"], "Ines lives in Porto.")
            self.assertIn("Porto", again.context(budget=500))

    def test_time(self):
        self.memory.remember(facts=home("Porto"), at=date(2021, 3, 1))
        self.memory.ingest([{"facts": home("Graz"), "at": datetime(2024, 5, 1, 9)}])
        self.assertEqual(objects(self.memory.facts("Ines")), ["Graz"])
        before = datetime(2024, 5, 1, 10, tzinfo=timezone(timedelta(hours=2)))
        self.assertEqual(objects(self.memory.facts("Ines", as_of=before)), ["Porto"])
        self.assertEqual(self.memory.recall("Ines", kind="fact", as_of=before)[0]["fact"]["object"], "Porto")
        self.assertCountEqual(objects(self.memory.facts(all=True)), ["Porto", "Graz"])
        self.assertEqual(objects(self.memory.diff("2022")["added"]), ["Graz"])
        old, _ = self.memory.history("Ines", "lives_in")
        self.assertIn("Graz", self.memory.why(old["id"])["reason"])

    def test_scopes_and_corrections(self):
        scopes = ["agent:guide", "org"]
        self.memory.remember(facts=home("São Tomé & co"), scope="agent:guide")
        self.assertEqual(self.memory.stats()["facts"], 0)
        [fact] = self.memory.path("Ines", "São Tomé & co", scopes=scopes)
        self.assertEqual(objects(self.memory.retract(fact["id"], scopes=scopes)["retired"]), ["São Tomé & co"])
        self.memory.restore(fact["id"], scopes=scopes)
        self.memory.correct(fact["id"], "Graz", scopes=scopes)
        self.assertEqual(objects(self.memory.neighbors("Ines", scopes=scopes)), ["Graz"])

    def test_pages(self):
        self.memory.remember(facts=STOCK)
        self.assertCountEqual(objects(self.memory.facts("depot")), CRATES)

    def test_async(self):
        async def use():
            async with AsyncYore(self.memory) as memory:
                await asyncio.gather(memory.remember(facts=STOCK), memory.remember(facts=home("Graz")))
                return [fact async for fact in memory.facts()]

        self.assertCountEqual(objects(asyncio.run(use())), [*CRATES, "Graz"])
        self.assertEqual(self.failure(self.memory.stats).code, "unreachable")
        self.assertEqual({name for name in vars(Yore).keys() - vars(AsyncYore).keys() if name[0] != "_"}, {"local"})

    def test_token_from_a_file(self):
        Yore(self.memory.url, token=f"{self.memory.token}\n").stats()
        with self.assertRaisesRegex(ValueError, "more than one line"):
            Yore(self.memory.url, token="secret\nand more")

    def test_errors(self):
        error = self.failure(self.memory.recall, "Ines", as_of="whenever")
        self.assertEqual(error.status, 400)
        self.assertIn("whenever", str(error))
        self.assertEqual(self.failure(self.memory.why, "nothing").status, 404)
        self.assertEqual(self.failure(Yore(self.memory.url).stats).status, 401)
        self.assertEqual(self.failure(self.memory.get, "/").code, "bad_response")
        self.assertEqual(self.failure(Yore(self.silent_url(), timeout=0.05).stats).code, "timeout")
        self.assertEqual(self.failure(self.memory.remember, "x" * 40_000_000).code, "too_large")
        self.assertRaises(ValueError, Yore, "localhost")

    def test_failure_to_start(self):
        self.assertEqual(self.failure(Yore.local, command=str(self.db.with_name("absent"))).code, "not_started")
        self.assertIn("tarot", str(self.failure(Yore.local, self.db, env={"YORE_EXTRACTOR": "tarot"})))

    def test_no_proxy_is_used(self):
        with mock.patch.dict(os.environ, http_proxy=self.silent_url(), no_proxy=""):
            self.assertEqual(Yore(self.memory.url, token=self.memory.token, timeout=30).stats()["episodes"], 0)
