import asyncio
import sys

from mcp import Client, StdioServerParameters


def test_the_sdks_client_remembers_asks_searches_and_forgets(tmp_path):
    async def converse(client):
        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        tools = (await client.list_tools()).tools
        assert {tool.name: bool(tool.annotations.destructive_hint) for tool in tools} == {
            "remember": False, "ask": False, "search": False, "forget": True
        }  # fmt: skip
        await call("remember", text="I had lunch with Jon at Nopa")
        # Neither tool can be talked into a deletion.
        for words in "undo", "forget the lunch with Jon", "yes":
            await call("ask", question=words)
        await call("remember", text="undo")
        answer = await call("ask", question="where did I have lunch with Jon?")
        assert (answer["answer"], answer["evidence"][0]["said"]) == (
            {"values": ["Nopa"]},
            "I had lunch with Jon at Nopa",
        )
        (found,) = (await call("search", words="nopa"))["memories"]
        assert (await call("forget", memory_ids=[found["id"]]))["act"] == "confirm"
        assert (await call("forget", memory_ids=[found["id"]], confirm=True))["act"] == "forgot"
        assert (await call("search", words="nopa"))["memories"] == []
        assert (await client.call_tool("remember", {"text": " "})).is_error

    async def connect():
        arguments = ["-m", "memwalk", "mcp", "--db", str(tmp_path / "memory.db"), "--zone", "UTC"]
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
            await converse(client)

    asyncio.run(connect())
