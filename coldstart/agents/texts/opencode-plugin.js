/*
{{STAMP}}
Passes OpenCode's events to `coldstart hook opencode`, and its answers to the model.
*/
import { spawn } from "node:child_process"
import { readFile } from "node:fs/promises"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

// The ways to start coldstart, tried in order; and each event that is wired, with the tools that matter to it.
const WIRING = {{WIRING}}
const ROOT = fileURLToPath(new URL("../..", import.meta.url))

// What the program printed, or null if it failed.
function run([program, ...words], input) {
  return new Promise((resolve) => {
    const options = { cwd: ROOT, stdio: ["pipe", "pipe", "ignore"], timeout: 10_000, windowsHide: true }
    const child = spawn(program, [...words, "hook", "opencode"], options)
    let printed = ""
    child.on("error", () => resolve(null))
    child.on("close", (status) => resolve(status === 0 ? printed : null))
    child.stdout.on("data", (chunk) => (printed += chunk))
    child.stdin.on("error", () => {})
    child.stdin.end(input)
  })
}

export const Coldstart = async ({ client, directory }) => {
  const parents = new Map() // of subagents' sessions
  const turns = new Map() // by session: the agent and model of a turn that may be continued

  async function tell(event, session, fields = {}) {
    if (!(event in WIRING.events) || !new RegExp(WIRING.events[event]).test(fields.tool_name)) return ""
    const who = parents.has(session) ? { session_id: parents.get(session), agent_id: session } : { session_id: session }
    const payload = JSON.stringify({ hook_event_name: event, cwd: directory, ...who, ...fields })
    try {
      for (const program of WIRING.programs) {
        const printed = await run(program, payload)
        if (printed !== null) return printed && JSON.parse(printed).text
      }
    } catch {} // a hook that fails says nothing
    return ""
  }

  return {
    async config(config) {
      const rules = await readFile(join(ROOT, "AGENTS.md"), "utf8").catch(() => "")
      if (!rules.includes("coldstart:start"))
        config.instructions = [...(config.instructions ?? []), join(ROOT, ".opencode", "coldstart.md")]
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      if (parents.has(sessionID)) return
      turns.set(sessionID, { agent: message.agent, model: message.model })
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const text = typed.length && (await tell("chat.message", sessionID, { prompt: typed.map((part) => part.text).join("\n") }))
      if (text) parts.push({ id: `${parts.at(-1).id}c`, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const denial = await tell("tool.execute.before", sessionID, { tool_name: tool, tool_input: args })
      if (denial) throw new Error(denial)
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      const text = await tell("tool.execute.after", sessionID, { tool_name: tool, tool_input: args })
      if (text && Array.isArray(result.content)) result.content.push({ type: "text", text }) // of an MCP tool
      else if (text) result.output += `\n\n${text}`
    },

    async event({ event: { type, properties } }) {
      const session = properties.sessionID ?? properties.info?.id
      if (type === "session.created" && properties.info.parentID) parents.set(session, properties.info.parentID)
      else if (type === "session.created" || type === "session.compacted") await tell("session.start", session)
      else if (type === "session.error") turns.delete(session) // also when the user interrupts
      else if (type === "session.idle" && turns.has(session)) {
        const turn = turns.get(session)
        turns.delete(session)
        const text = await tell("session.idle", session, { permission_mode: turn.agent })
        if (text) await client.session.promptAsync({ path: { id: session }, body: { ...turn, parts: [{ type: "text", text }] } })
      }
    },
  }
}
