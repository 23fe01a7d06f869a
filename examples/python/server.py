"""An MCP server whose downloads all go through `atalaya proxy`."""

import os

import anyio
import httpx
from mcp.server.fastmcp import FastMCP
from mcp.server.fastmcp.exceptions import ToolError
from mcp.types import ToolAnnotations

MAX_BYTES = 200_000
DEADLINE_SECONDS = 10

# A proxy that is named here has no NO_PROXY exceptions, and when it is down nothing is fetched.
client = httpx.AsyncClient(
    proxy=os.environ.get("ATALAYA_PROXY", "http://127.0.0.1:4750"),
    trust_env=False,
    headers={"Accept-Encoding": "identity"},
)
server = FastMCP("page-reader")


async def download(url: str) -> str:
    """The proxy judges the destination of each hop. Redirects and size are the client's to limit."""
    request = client.build_request("GET", url)
    for _ in range(4):
        # httpx's own redirects would read each hop's body with no limit.
        response = await client.send(request, stream=True)
        try:
            if response.next_request:
                request = response.next_request
                continue
            if response.is_error:
                raise ToolError(f"{response.status_code} {response.reason_phrase}")
            body = b""
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) >= MAX_BYTES:
                    break
            return body[:MAX_BYTES].decode(response.encoding, errors="replace")
        finally:
            await response.aclose()
    raise ToolError("the URL redirects more than 3 times")


@server.tool(annotations=ToolAnnotations(readOnlyHint=True, openWorldHint=True))
async def read_page(url: str) -> str:
    """Returns the text of a public web page."""
    with anyio.move_on_after(DEADLINE_SECONDS):
        return await download(url)
    raise ToolError(f"the download took more than {DEADLINE_SECONDS} seconds")


if __name__ == "__main__":
    server.run()
