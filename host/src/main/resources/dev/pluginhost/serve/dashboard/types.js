// What the host sends. Times and durations are in milliseconds.

/**
 * @typedef {object} Overview
 * @property {string} version
 * @property {number} now by the host's clock, which need not be the browser's
 * @property {Scope[]} scopes
 */

/**
 * @typedef {object} Scope a project, or the servers of one running OpenCode
 * @property {string} id
 * @property {string} kind
 * @property {string} directory
 * @property {string} toolsDigest changes with the list of tools; empty while the scope is not served
 * @property {string[]} problems
 * @property {Server[]} servers
 * @property {Plugin[]} plugins
 * @property {RecentCall[]} recent newest first
 */

/**
 * @typedef {object} Server
 * @property {string} name
 * @property {string} state
 * @property {number} tools
 * @property {number} restarts
 * @property {string} [error] why it is not connected
 * @property {string} [lastError] kept after a recovery
 * @property {number} [lastErrorAt] absent if that error lies in the config
 * @property {boolean} [disconnected] whether a person has switched it off
 * @property {string} [notKept] why a restart of the host will undo that
 * @property {number} [nextRetry]
 * @property {string[]} output
 * @property {Change[]} timeline oldest first
 * @property {Calls} calls
 */

/**
 * @typedef {object} Plugin
 * @property {string} id
 * @property {string} kind
 * @property {{status: string, error?: string, activity?: string, outdated?: boolean, dormant?: boolean}} state
 * @property {{name: string, reason: string, lacking: boolean}} [engine]
 * @property {Record<string, string[]>} [needsOpenCode] by tool, what it has asked for in vain
 * @property {string[]} tools
 * @property {string[]} hooksWithoutEffect
 * @property {Calls} calls
 */

/** @typedef {{at: number, state: string}} Change */
/** @typedef {{total: number, median: number, p95: number, outcomes: Record<string, number>}} Calls */
/** @typedef {{number: number, ended: number, tool: string, outcome: string, duration: number, arguments?: string}} RecentCall */

/** @typedef {{kind: string, name: string}} Owner a server or a plugin */
/** @typedef {{name: string, ownName: string, owner: Owner, title?: unknown, description?: unknown, inputSchema?: unknown}} Tool */
/** @typedef {{problems: string[], unchecked?: string}} Verdict on a tool's arguments */

/** @typedef {{outcome: string, result?: ToolResult | null, error?: RpcError}} Ending of a call that the page made */
/** @typedef {{isError?: boolean, content?: unknown, structuredContent?: unknown}} ToolResult */
/** @typedef {{code?: unknown, message?: unknown, data?: unknown}} RpcError */

export {};
