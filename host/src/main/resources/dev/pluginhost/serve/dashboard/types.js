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
 * @property {number} [nextRetry]
 * @property {string[]} output
 * @property {Change[]} timeline oldest first
 * @property {Calls} calls
 */

/**
 * @typedef {object} Plugin
 * @property {string} id
 * @property {string} kind
 * @property {{status: string, error?: string, activity?: string}} state
 * @property {string[]} tools
 * @property {string[]} hooksWithoutEffect
 * @property {Calls} calls
 */

/** @typedef {{at: number, state: string}} Change */
/** @typedef {{total: number, median: number, p95: number, outcomes: Record<string, number>}} Calls */
/** @typedef {{number: number, ended: number, tool: string, outcome: string, duration: number, arguments?: string}} RecentCall */

/** @typedef {{name: string, description?: string, inputSchema?: Schema}} Tool */
/** @typedef {{type?: unknown, description?: unknown, default?: unknown, enum?: unknown, required?: unknown, properties?: Record<string, Schema | null>}} Schema */
/** @typedef {{isError?: boolean, content?: unknown, structuredContent?: unknown}} ToolResult */

export {};
