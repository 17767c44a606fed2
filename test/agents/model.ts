import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

type Json = ReturnType<typeof JSON.parse>;

/** What a client sent, the same for both APIs. */
export interface Conversation {
  /** All that the user's side said, tool results aside. */
  said: string;
  /** The model's own earlier answers. */
  answers: string[];
  tools: string[];
  results: string[];
}

interface Heard extends Conversation {
  /** The request, with its headers. */
  whole: string;
  model: string;
}

/** `tool` is the end of a tool's name. */
export type Step = { text: string } | { tool: string; input: object };

/** An answer of the API that is an error. */
export interface Refusal {
  status: number;
  error: { type: string; message: string; resets_at?: number };
  headers?: Record<string, string>;
}

export type Script = (conversation: Conversation) => Step | Refusal;

interface Api {
  read(body: Json): Conversation;
  events(step: Step, body: Json): Json[];
}

const textOf = (content: Json): string =>
  typeof content === "string" ? content : content.map((part: Json) => part.text ?? "").join("\n");

const saidBy = (role: string, messages: Json[]): string[] =>
  messages
    .filter((message) => message.role === role)
    .map(({ content }) => textOf(content).trim())
    .filter(Boolean);

const anthropic: Api = {
  read: ({ messages, tools = [] }) => ({
    said: saidBy("user", messages).join("\n"),
    answers: saidBy("assistant", messages),
    tools: tools.map(({ name }: Json) => name),
    results: messages
      .flatMap(({ content }: Json) => content)
      .filter(({ type }: Json) => type === "tool_result")
      .map(({ content }: Json) => textOf(content)),
  }),
  events(step, { model, tools = [] }) {
    const usage = { input_tokens: 1000, output_tokens: 20 };
    const [content_block, delta, stop_reason] =
      "text" in step
        ? [{ type: "text", text: "" }, { type: "text_delta", text: step.text }, "end_turn"]
        : [
            {
              type: "tool_use",
              id: `toolu_${randomUUID()}`,
              name: tools.find(({ name }: Json) => name.endsWith(step.tool))?.name ?? step.tool,
              input: {},
            },
            { type: "input_json_delta", partial_json: JSON.stringify(step.input) },
            "tool_use",
          ];
    const message = {
      id: `msg_${randomUUID()}`,
      type: "message",
      role: "assistant",
      model,
      content: [],
      usage,
    };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ];
  },
};

/** A call of an MCP tool must name the namespace that the tool came in. */
const functionsOf = (tools: Json[] = []): { name: string; namespace?: string }[] =>
  tools.flatMap((tool) =>
    tool.type === "namespace"
      ? tool.tools.map(({ name }: Json) => ({ name, namespace: tool.name }))
      : [{ name: tool.name ?? tool.type }],
  );

const openai: Api = {
  read: ({ input, tools }) => ({
    said: saidBy("user", input).join("\n"),
    answers: saidBy("assistant", input),
    tools: functionsOf(tools).map(({ name }) => name),
    results: input
      .filter(({ type }: Json) => type === "function_call_output")
      .map(({ output }: Json) => textOf(output)),
  }),
  events(step, { tools }) {
    const id = randomUUID();
    const item =
      "text" in step
        ? {
            type: "message",
            id: `msg_${id}`,
            role: "assistant",
            content: [{ type: "output_text", text: step.text }],
          }
        : {
            type: "function_call",
            call_id: `call_${id}`,
            name: step.tool,
            ...functionsOf(tools).find(({ name }) => name === step.tool),
            arguments: JSON.stringify(step.input),
          };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      {
        type: "response.completed",
        response: { id, usage: { input_tokens: 1000, output_tokens: 20, total_tokens: 1020 } },
      },
    ];
  },
};

const APIS: Record<string, Api> = { "/v1/messages": anthropic, "/v1/responses": openai };

/** A model for both clients, which does what `script` says. */
export async function scriptedModel(script: Script) {
  const heard: Heard[] = [];
  const server = createServer(async (request, response) => {
    const api = request.method === "POST" && APIS[request.url?.split("?")[0] ?? ""];
    if (!api) return void response.writeHead(404).end();
    const body = await json(request);
    const conversation = api.read(body);
    heard.push({ ...conversation, whole: JSON.stringify([request.headers, body]), model: body.model });
    const step = script(conversation);
    if ("status" in step) {
      response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
      return void response.end(JSON.stringify({ type: "error", error: step.error }));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(step, body)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { heard, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
