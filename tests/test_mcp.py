"""The MCP server, through the SDK's client and a real `cm mcp`."""

import json
import sys

import anyio
from mcp import Client, StdioServerParameters

from cm_guard.base import tokens
from tests.world import BIN, fake_token


def talk(project, conversation, *options):
    async def main():
        server = StdioServerParameters(
            command=str(BIN / "cm"),
            args=["mcp", *options],
            cwd=project.root,
            env=project.machine.env,
        )
        async with Client(server) as client:

            async def call(tool, *, failed=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == failed, result
                return result.content[0].text

            await conversation(client, call)

    anyio.run(main)


def test_the_tools_follow_the_branch_and_keep_secrets(guarded):
    token = fake_token()

    async def conversation(client, call):
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert names == {"brief", "save", "recall", "fetch_raw"}
        await call("run_and_index", failed=True, command="touch ran")
        assert not (guarded.root / "ran").exists()

        assert "saved main" in await call("save", goal="支持部分退款", todo=["Migrate", "Test"])
        assert "部分退款" in await call("brief")
        guarded.git("switch", "-c", "other")
        assert "部分退款" not in await call("brief", task="readme", budget=500)
        assert "saved other" in await call("save", summary="[1, 2]")
        assert (await call("recall", query="退款")).startswith("context:main")
        assert "- [ ] Migrate" in await call("fetch_raw", handle="context:main")

        assert "other is finished" in await call("save", finish_context=True)
        assert "other" in guarded.cm("list", "--done").stdout
        assert "reopened other" in await call("save", reopen_context=True)
        assert "other" in guarded.cm("list").stdout

        answers = [
            await call("save", failed=True, decisions=[f"use {token}"]),
            await call("save", failed=True, decisions=token),
            await call("save", failed=True, decision="misspelt"),
            await call("brief", failed=True, budget=token),
            await call("fetch_raw", failed=True, handle=token),
            await call(token, failed=True),
            (await client.get_prompt("teach", {"lesson": token})).messages[0].content.text,
        ]
        assert "not saved" in answers[0] and "takes only" in answers[2]
        assert token[4:14] not in "".join(answers) and token[-10:] not in "".join(answers)
        handoff = await client.get_prompt("handoff", {"name": "refunds"})
        assert "cm handoff" in handoff.messages[0].content.text

    talk(guarded, conversation)


def test_running_commands_when_allowed(project):
    async def conversation(client, call):
        tools = [
            t.model_dump(by_alias=True, exclude_none=True)
            for t in (await client.list_tools()).tools
        ]
        assert len(tools) == 5 and tokens.estimate(json.dumps(tools)) <= 700
        assert await call("run_and_index", command="cat; echo hi") == "hi\ncm: exit 0"
        assert "timed out" in await call(
            "run_and_index", failed=True, command="sleep 60", timeout=0.2
        )
        digest = await call("run_and_index", failed=True, command="seq 9000; ls no-such-file")
        assert "FAILED" in digest and "no-such-file" in digest
        handle = digest.partition(":")[0]
        assert await call("fetch_raw", handle=handle, lines="7:8") == "7\n8\n"
        assert (await call("fetch_raw", handle=handle)).endswith("go on with skip=16000]")
        assert "\n9000\n" in await call("fetch_raw", handle=handle, skip=32000)

    talk(project, conversation, "--allow-run")


def test_without_the_extra_one_line_says_how_to_get_it(project):
    hidden = "import sys; sys.modules['mcp'] = None; from cm_guard.cli import main; main()"
    (line,) = project.run(sys.executable, "-c", hidden, "mcp", code=2).stderr.splitlines()
    assert "`mcp` extra" in line


def test_a_call_can_name_another_worktree_of_the_project(guarded):
    second, stranger = guarded.root.with_name("second"), guarded.machine.project("stranger")
    guarded.git("worktree", "add", second)

    async def conversation(client, call):
        assert "saved second" in await call("save", goal="over there", worktree=str(second))
        assert "over there" in await call("brief", worktree=str(second))
        assert "over there" not in await call("brief")
        assert str(second) in await call("run_and_index", command="pwd", worktree=str(second))
        assert "another project" in await call("brief", failed=True, worktree=str(stranger.root))
        assert "full path" in await call("brief", failed=True, worktree="second")

    talk(guarded, conversation, "--allow-run")
