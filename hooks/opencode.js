// Written by `navkg install opencode`. To keep edits of your own, remove this line.
// It passes OpenCode's events to `navkg hook NAME`, and does nothing where navkg is not installed.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const FILE_TOOLS = ["read", "edit", "multiedit", "write", "apply_patch"];
const LOCAL_INSTRUCTIONS = fileURLToPath(new URL("../navkg.local.md", import.meta.url));

/** The hook's reply, or {} whatever goes wrong. */
function run(name, payload) {
  // Windows looks for a program in the current folder first, so that is not the repository.
  const options = { cwd: dirname(process.execPath), timeout: 10_000, windowsHide: true };
  return new Promise((done) => {
    const child = execFile("navkg", ["hook", name, "--host", "opencode"], options, (_, output) => done(output));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then((output) => JSON.parse(output).hookSpecificOutput ?? {})
    .catch(() => ({}));
}

export const Navkg = async ({ client, directory }) => {
  const created = new Set();
  const started = new Set();
  const subagents = new Set();
  const lastWords = new Map();
  let pending = Promise.resolve(); // OpenCode doesn't wait for what an event starts

  const hook = async (name, id, fields = {}) => {
    await pending;
    return run(name, { session_id: id, agent_id: subagents.has(id) ? id : "", cwd: directory, ...fields });
  };
  const call = ({ tool }, args) => ({
    tool_name: tool,
    tool_input: { ...args, patch: args.patchText },
    cwd: resolve(directory, args.workdir ?? "."),
  });

  const hooks = {
    // `install --local` can't put these into the team's files.
    async config(config) {
      if (!existsSync(LOCAL_INSTRUCTIONS)) return;
      config.instructions = [...(config.instructions ?? []), LOCAL_INSTRUCTIONS];
      config.mcp = { navkg: { type: "local", command: ["navkg", "mcp"] }, ...config.mcp };
    },
    async "chat.message"({ sessionID: id }, { message, parts }) {
      const replies = [];
      if (!started.has(id)) {
        started.add(id);
        if ((await client.session.get({ path: { id } })).data?.parentID) subagents.add(id);
        else replies.push(await hook("session-start", id, { source: created.has(id) ? "startup" : "resume" }));
      }
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      replies.push(await hook("prompt", id, { prompt: typed.map((part) => part.text).join("\n") }));
      const text = replies.flatMap((reply) => reply.additionalContext ?? []).join("\n");
      const place = { id: `${parts.at(-1).id}navkg`, sessionID: id, messageID: message.id }; // parts sort by id
      if (text) parts.push({ ...place, type: "text", text, synthetic: true });
    },
    async "tool.execute.after"(input, result) {
      const name = input.tool === "bash" ? "shell" : FILE_TOOLS.includes(input.tool) && "file";
      if (!name) return;
      const response = name === "shell" ? { output: result.output, exitCode: result.metadata?.exit } : {};
      const reply = await hook(name, input.sessionID, { ...call(input, input.args), tool_response: response });
      if (reply.additionalContext) result.output += `\n\n${reply.additionalContext}`;
    },
    async "experimental.text.complete"({ sessionID }, { text }) {
      lastWords.set(sessionID, text);
    },
    async "experimental.session.compacting"({ sessionID }) {
      await hook("compact", sessionID);
    },
    async event({ event: { type, properties } }) {
      const id = properties.sessionID ?? properties.info?.id;
      if (type === "session.created") created.add(id);
      if (type === "session.updated" && properties.info.revert) pending = hook("compact", id); // /undo
      if (type === "session.idle") {
        pending = hook("stop", id, { last_assistant_message: lastWords.get(id) });
        lastWords.delete(id);
      }
    },
    async dispose() {
      await pending;
    },
  };
  const harmless = ([name, work]) => [name, (...given) => work(...given).catch(() => {})];

  return {
    ...Object.fromEntries(Object.entries(hooks).map(harmless)),
    // Throwing is how a plugin refuses a call.
    async "tool.execute.before"(input, { args }) {
      if (input.tool !== "bash") return;
      const ask = async () => hook("command", input.sessionID, call(input, args));
      const reply = await ask().catch(() => ({}));
      if (reply.permissionDecision === "deny") throw new Error(reply.permissionDecisionReason);
    },
  };
};
