// Runs tool calls through an official TypeScript client, and prints what it saw as JSON.
// Its argument is JSON: {library, mode, calls}, with {command} or {url, token}.

const { library, mode, calls, command, url, token } = JSON.parse(process.argv[2]);

const modules = {
  sdk: ["sdk/client/index.js", "sdk/client/stdio.js", "sdk/client/streamableHttp.js"],
  client: ["client", "client/stdio"],
}[library];
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = Object.assign(
  {},
  ...(await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)))),
);

const transport = url
  ? new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
    })
  : new StdioClientTransport({ command, args: ["mcp"], env: process.env });
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(transport);

const seen = {
  revision: client.getNegotiatedProtocolVersion?.(),
  instructions: client.getInstructions(),
  tools: (await client.listTools()).tools,
  resources: (await client.listResources()).resources,
  templates: (await client.listResourceTemplates()).resourceTemplates,
  results: [],
};
for (const [name, given] of calls) {
  const saved = seen.results[0]?.structuredContent.id;
  const input = JSON.parse(JSON.stringify(given).replace("SAVED", saved));
  seen.results.push(await client.callTool({ name, arguments: input }));
}
await client.close();
console.log(JSON.stringify(seen));
