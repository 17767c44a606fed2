// Stands in for `claude -p`: it does what the example's prompt asks, with whatever tools the server lists.
import { text } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const config = process.argv[process.argv.indexOf("--mcp-config") + 1];
const filled = config.replace(/\$\{(\w+)\}/g, (_, name) => process.env[name]);
const { url, headers } = JSON.parse(filled).mcpServers.linear;
if (new URL(url).hostname !== "127.0.0.1") throw new Error("a test talks only to its own server");

const prompt = await text(process.stdin);
const [, issue] = /\[(\w+-\d+)\] Assigned to you/.exec(prompt);
const [, state] = /Move it to (.+)\./.exec(prompt);

const client = new Client({ name: "stand-in", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
const { tools } = await client.listTools();
const toolFor = (field) => tools.find(({ inputSchema }) => field in inputSchema.properties).name;
await client.callTool({ name: toolFor("body"), arguments: { issue, body: "My plan." } });
await client.callTool({ name: toolFor("state"), arguments: { issue, state } });
await client.close();
