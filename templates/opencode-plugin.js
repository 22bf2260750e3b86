// __MARKER__
// It passes OpenCode's events to majordomus and applies the replies. Without majordomus, OpenCode works as before.
import { spawn } from "node:child_process"
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { createServer } from "node:net"
import { homedir, tmpdir } from "node:os"
import { dirname, join, resolve } from "node:path"

const COMMANDS = __COMMANDS__
const LIMIT_MS = 10_000
const REST_MS = 60_000
const DATA = join(process.env.XDG_DATA_HOME || join(homedir(), ".local/share"), "opencode")
const STORE = resolve(DATA, process.env.OPENCODE_DB || "opencode.db")
const IS_SERVICE = ["serve", "web", "acp"].includes(process.argv[2])
const OUR_BLOCK = /^<!-- majordomus:begin[^]*?^<!-- majordomus:end.*/m

// OpenCode takes any exception in a hook for a failure of the prompt or the tool.
const harmless = (hook) => async (...given) => {
  try {
    return await hook(...given)
  } catch {}
}

function run(shared, directory, event, payload) {
  if (Date.now() < shared.restsUntil) return {}
  return new Promise((done) => {
    const env = { ...process.env, MAJORDOMUS_OPENCODE_INBOX: shared.inbox }
    const options = { cwd: directory, env, detached: true, stdio: ["pipe", "pipe", "ignore"] }
    const child = spawn("/bin/sh", ["-c", COMMANDS[event]], options)
    const giveUp = harmless(() => {
      done("")
      shared.restsUntil = Date.now() + REST_MS
      process.kill(-child.pid, "SIGKILL")
    })
    const timer = setTimeout(giveUp, LIMIT_MS)
    let printed = ""
    const finish = () => (clearTimeout(timer), done(printed))
    child.on("error", finish).on("close", finish)
    child.stdout.setEncoding("utf8").on("data", (chunk) => (printed = (printed + chunk).slice(0, 1_000_000)))
    child.stdin.on("error", () => {}).end(JSON.stringify(payload))
  }).then((printed) => {
    const reply = JSON.parse(printed).majordomus
    return typeof (reply.text ?? "") === "string" ? reply : {}
  })
}

// What both versions need. `parentOf` and `wake` are the version's own.
function connect(directory, parentOf, wake) {
  // The repository's plugin and the person's share one queue, so that events arrive in their order.
  const shared = (globalThis[Symbol.for(`majordomus ${directory}`)] ??= { queue: Promise.resolve(), inbox: "" })
  const sessions = new Map()
  let server

  async function find(id) {
    if (!sessions.has(id)) {
      const parent = await parentOf(id)
      sessions.set(id, { root: parent ? (await find(parent)).root : id, dialogs: new Map() })
    }
    return sessions.get(id)
  }

  // `fields` may be a function of the session, which gives nothing when there is nothing to report.
  function tell(event, id, fields) {
    const call = harmless(async () => {
      const session = await find(id)
      const given = typeof fields === "function" ? fields(session, sessions.get(session.root)) : fields
      const payload = { session_id: session.root, thread: id, cwd: directory, store: STORE, ...given }
      const reply = given && (await run(shared, directory, event, payload))
      if (event === "start") session.briefing = reply?.text ?? ""
      return reply
    })
    return (shared.queue = shared.queue.then(call)).then((reply) => reply ?? {})
  }

  async function endSessions(isOver) {
    for (const [id, session] of sessions) {
      if (session.root !== id || !session.settings || !isOver(session)) continue
      await tell("end", id, {})
      session.settings = undefined
    }
  }

  const listen = harmless(() => {
    const ring = harmless((line) => {
      const { session, sentence } = JSON.parse(line)
      return wake(session, sentence, sessions.get(session).settings)
    })
    shared.inbox = join(mkdtempSync(join(tmpdir(), "majordomus-")), "inbox")
    server = createServer((caller) => caller.on("error", () => {}).once("data", ring))
    server.on("error", () => {}).listen(shared.inbox).unref()
  })

  return {
    tell,
    find,
    async prompt(id, settings) {
      const session = await find(id)
      if (!session.settings) {
        // No event tells of `/new`. A terminal shows one session, so those that are idle have been left.
        if (session.root === id && !IS_SERVICE) await endSessions((other) => other.status?.type === "idle")
        if ((await tell("start", id, {})).text && !shared.inbox) await listen()
      }
      session.settings = settings
      return (await tell("prompt", id, {})).text
    },
    briefing: (id) => shared.queue.then(() => sessions.get(id)?.briefing),
    compacted(id) {
      return tell("start", id, (session) => ((session.briefing = ""), { compacted: true }))
    },
    async before(id, tool, call, args) {
      const reply = await tell(/^(write|edit|(apply_)?patch)$/.test(tool) ? "edit" : "activity", id, {
        type: "tool.before", tool, call, args,
      })
      if (typeof reply.denial === "string") throw new Error(reply.denial)
      await harmless(() => Object.assign(args, reply.arguments))()
    },
    after: async (id, tool, call) => (await tell("activity", id, { type: "tool.after", tool, call })).text,
    // Several events make up a status, so each report has the last word of them all.
    status(id, change) {
      return tell("activity", id, (session, root) => {
        const state = () => ({ status: session.status, error: session.error, dialogs: [...root.dialogs.values()] })
        const before = JSON.stringify(state())
        change(session, root.dialogs)
        const isNews = session.status?.type === "idle" || JSON.stringify(state()) !== before
        return isNews && { type: "status", ...state() }
      })
    },
    end: harmless(async () => {
      await endSessions(() => true)
      if (!server) return
      server.close()
      rmSync(dirname(shared.inbox), { recursive: true })
      shared.inbox = ""
    }),
  }
}

// The events of both versions.
function follow(us, type, data) {
  const id = data.sessionID
  const become = (status, error) =>
    us.status(id, (session, dialogs) => {
      session.status = status
      if (error || status.type !== "idle") session.error = error
      if (status.type === "idle" && session.root === id) dialogs.clear()
    })
  const open = (request, kind) => us.status(request.sessionID, (_, dialogs) => dialogs.set(request.id, kind))
  switch (type) {
    case "session.status":
      return become(data.status)
    case "session.error":
      return id && us.tell("activity", id, (session) => void (session.error = data.error))
    case "session.execution.started":
    case "session.step.started":
      return become({ type: "busy" })
    case "session.retry.scheduled":
      return become({ type: "retry", next: data.at, message: data.error.message })
    case "session.execution.succeeded":
    case "session.execution.failed":
    case "session.execution.interrupted":
      return become({ type: "idle" }, data.error)
    case "session.compaction.started":
      return us.tell("compact", id, {})
    case "session.compacted":
    case "session.compaction.ended":
      return us.compacted(id)
    case "permission.asked":
    case "question.asked":
      return open(data, type)
    case "form.created":
      return open(data.form, "question.asked")
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
    case "form.replied":
    case "form.cancelled":
      return us.status(id, (_, dialogs) => dialogs.delete(data.requestID ?? data.id))
  }
}

// Version 1 reads CLAUDE.md only where there is no AGENTS.md. One that holds nothing but our block must not hide it.
function hiddenInstructions(directory, worktree) {
  if (process.env.OPENCODE_DISABLE_CLAUDE_CODE || process.env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT) return []
  const folders = [directory]
  while (![worktree, "/"].includes(folders[0])) folders.unshift(dirname(folders[0]))
  const read = (name) => folders.map((one) => join(one, name)).filter(existsSync).map((one) => readFileSync(one, "utf8"))
  const own = (text) => text.replace(OUR_BLOCK, "").trim()
  const shared = read("AGENTS.md")
  return shared.length && shared.every((text) => text && !own(text)) ? read("CLAUDE.md").map(own) : []
}

async function version1({ client, directory, worktree }) {
  const us = connect(
    directory,
    async (id) => (await client.session.get({ path: { id } })).data.parentID,
    // Without its last settings, a session that only plans would wake up allowed to edit.
    (id, text, settings) =>
      client.session.promptAsync({ path: { id }, body: { ...settings, parts: [{ type: "text", text }] } }),
  )
  return {
    "chat.message": harmless(async ({ sessionID, variant }, { message, parts }) => {
      const text = await us.prompt(sessionID, { agent: message.agent, model: message.model, variant })
      const id = `${parts.at(-1).id}m` // Parts are sorted by id.
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    }),
    "experimental.chat.system.transform": harmless(async ({ sessionID }, { system }) => {
      const hidden = (await harmless(hiddenInstructions)(directory, worktree)) ?? []
      for (const text of [...hidden, await us.briefing(sessionID)]) {
        // Some models take only one system message.
        if (text && !system.at(-1).includes(`\n\n${text}`)) system[system.length - 1] += `\n\n${text}`
      }
    }),
    "tool.execute.before": ({ sessionID, tool, callID }, { args }) => us.before(sessionID, tool, callID, args),
    "tool.execute.after": harmless(async ({ sessionID, tool, callID }, result) => {
      const text = await us.after(sessionID, tool, callID)
      if (text && result.content) result.content.push({ type: "text", text })
      else if (text) result.output += `\n\n${text}`
    }),
    "shell.env": harmless(async ({ sessionID }, { env }) => {
      if (!sessionID) return
      Object.assign(env, { OPENCODE_SESSION_ID: sessionID, MAJORDOMUS_OPENCODE_ROOT: (await us.find(sessionID)).root })
    }),
    "experimental.session.compacting": harmless(({ sessionID }) => us.tell("compact", sessionID, {})),
    event: harmless(({ event }) => follow(us, event.type, event.properties)),
    dispose: us.end,
  }
}

async function version2({ session, tool, event, location }) {
  if (!session?.hook) return // Version 1 calls this too.
  const us = connect(
    location.directory,
    async (sessionID) => {
      const found = await session.get({ sessionID })
      if (found.location.directory !== location.directory) throw new Error("another folder's session")
      return found.parentID
    },
    (sessionID, text) => session.prompt({ sessionID, text }),
  )
  await session.hook("prompt", harmless(async ({ sessionID, prompt }) => {
    const text = await us.prompt(sessionID, {})
    if (text) prompt.text += `\n\n${text}`
  }))
  await session.hook("context", harmless(async ({ sessionID, system }) => {
    const text = await us.briefing(sessionID)
    if (text) system.push({ type: "text", text })
  }))
  await tool.hook("execute.before", (call) => us.before(call.sessionID, call.tool, call.id, call.input))
  await tool.hook("execute.after", harmless(async (call) => {
    const text = Array.isArray(call.result?.content) && (await us.after(call.sessionID, call.tool, call.id))
    if (text) call.result.content.push({ type: "text", text })
  }))
  harmless(async () => {
    for await (const { type, data } of event.subscribe()) harmless(follow)(us, type, data)
  })()
  return us.end
}

export default { id: __ID__, server: version1, setup: harmless(version2) }
