// A driver for @modelcontextprotocol/client: one client for each token, all on one cache store.
// Node looks for the package beside this file, so copy it into a project that has the package.
import { createInterface } from "node:readline";
import {
  Client,
  InMemoryResponseCacheStore,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";

const store = new InMemoryResponseCacheStore();
const clients = new Map();

async function connect(token) {
  const client = new Client(
    { name: "liarlab-driver", version: "1" },
    {
      versionNegotiation: { mode: "auto" }, // the default is the handshake of 2025
      capabilities: { elicitation: { form: {} } },
      responseCacheStore: store,
      cachePartition: token,
    },
  );
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  const url = new URL(process.env.LIARLAB_URL);
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  await client.listen({ toolsListChanged: true });
  return client;
}

async function answer({ token, ask, uri }) {
  if (!clients.has(token)) clients.set(token, await connect(token));
  const client = clients.get(token);
  if (ask === "read") return { text: (await client.readResource({ uri })).contents[0].text };
  const items =
    ask === "prompts" ? (await client.listPrompts()).prompts : (await client.listTools()).tools;
  return { names: items.map((item) => item.name) };
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = await answer(JSON.parse(line)).catch((error) => ({ error: String(error) }));
  console.log(JSON.stringify({ ...reply, can: ["prompts"] }));
}
await Promise.all([...clients.values()].map((client) => client.close()));
