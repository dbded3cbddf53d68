// Lists and calls the tools of a server over stdio with the official client, which checks the list against the
// protocol and each result against its output schema. Usage: node client.mjs SERVER CALLS, where CALLS is JSON.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, calls] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, env: { OPMCP_TEST_SERVER: "1" }, stderr: "ignore" }));
try {
  const { tools } = await client.listTools();
  console.log(tools.map((tool) => tool.name).sort().join(" "));
  for (const call of JSON.parse(calls)) {
    const reply = await client.callTool(call);
    console.log(call.name, reply.isError ? reply._meta.error.code : JSON.stringify(reply.structuredContent));
  }
} finally {
  await client.close();
}
