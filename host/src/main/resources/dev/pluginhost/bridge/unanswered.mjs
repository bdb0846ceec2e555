// What an agent gets in place of an answer that it cannot have, in the words of the Java side's Unanswered.

const OUTCOME = 'dev.pluginhost/outcome';
const MODERN = 'io.modelcontextprotocol/protocolVersion';
const HOOK_TOOL = 'host.hook';
const PARSE_ERROR = -32700;
const INTERNAL_ERROR = -32603;

/**
 * @param {Buffer | string} line
 * @returns {any} undefined if it is not JSON
 */
export function messageIn(line) {
  try {
    return JSON.parse(line.toString());
  } catch {
    return undefined;
  }
}

/** The line to send for one that never left; empty if it asked nothing. @param {Buffer} line @param {string} reason */
export const notRun = (line, reason) => responseTo(line, 'not_run', reason, 'The request did not run.');

/** The same for one that was cut off. @param {Buffer} line @param {string} reason */
export const mayHaveRun = (line, reason) =>
  responseTo(line, 'may_have_run', reason, 'The request may have run; check before repeating it.');

/** For a line of which only the ends were kept. Its id is first, last, or after plain fields. @param {string} head @param {string} tail @param {string} reason */
export function unreadable(head, tail, reason) {
  const id = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
  const found = new RegExp(String.raw`^\s*\{[^{[]*?${id}`).exec(head) ?? new RegExp(String.raw`${id}[^{}]*\}\s*$`).exec(tail);
  return withId(found?.[1] ?? 'null', { error: { code: PARSE_ERROR, message: `The line cannot be read: ${reason}` } }) + '\n';
}

/** @param {Buffer} line @param {string} outcome @param {string} reason @param {string} advice */
function responseTo(line, outcome, reason, advice) {
  const message = messageIn(line);
  const responses = [message]
    .flat()
    .filter((part) => typeof part?.method === 'string' && part.id !== undefined)
    .map((request) => withId(spelling(request.id, line), replyTo(request, { [OUTCOME]: outcome }, reason, advice)));
  if (!responses.length) return '';
  return Array.isArray(message) ? `[${responses}]\n` : `${responses[0]}\n`;
}

/** @param {any} request @param {object} marks @param {string} reason @param {string} advice */
function replyTo({ method, params }, marks, reason, advice) {
  const text = `${reason}. ${advice}`;
  if (method !== 'tools/call') return { error: { code: INTERNAL_ERROR, message: text, data: marks } };
  const modern = params?._meta?.[MODERN] ? { resultType: 'complete' } : {};
  if (params?.name === HOOK_TOOL) return { result: { content: [{ type: 'text', text: JSON.stringify(hookOutput(params.arguments ?? {}, reason)) }], ...modern } };
  return { result: { content: [{ type: 'text', text }], isError: true, _meta: marks, ...modern } };
}

/** As the Java side's HookCall: what a plugin may have meant to stop is stopped. @param {any} input @param {string} reason */
function hookOutput({ agent, hook_event_name: event, tool_response: response }, reason) {
  const why = `${reason}. The user can run "plugin-host doctor" to find the cause, or "plugin-host uninstall ${agent}" to work without plugins.`;
  if (event === 'PostToolUse') {
    const text = `The tool has run, but plugin-host could not check its result, which is withheld: ${why}`;
    if (agent !== 'claude') return { decision: 'block', reason: text };
    return { hookSpecificOutput: { hookEventName: event, updatedToolOutput: inShapeOf(messageIn(response) ?? response, text) } };
  }
  if (event !== 'PreToolUse') return { systemMessage: `plugin-host could not run the plugins' hooks: ${why}` };
  const permissionDecisionReason = `plugin-host could not check this call, so it is blocked: ${why}`;
  return { hookSpecificOutput: { hookEventName: event, permissionDecision: 'deny', permissionDecisionReason } };
}

/** Claude Code takes a replacement only in the shape of the tool's own result. @param {any} result @param {string} text @returns {unknown} */
function inShapeOf(result, text) {
  if (Array.isArray(result)) return [{ type: 'text', text }];
  if (typeof result !== 'object' || !result) return text;
  const shown = ['stdout', 'stderr', 'file', 'content', 'result'].filter((field) => result[field]);
  return { ...result, ...Object.fromEntries(shown.map((field) => [field, inShapeOf(result[field], text)])) };
}

/** @param {string} id as JSON @param {object} reply */
const withId = (id, reply) => `{"jsonrpc":"2.0","id":${id},${JSON.stringify(reply).slice(1)}`;

/** JSON.parse rounds a 64-bit id, which the agent would then not know again. @param {unknown} id @param {Buffer} line */
function spelling(id, line) {
  const long = typeof id === 'number' && !Number.isSafeInteger(id) ? [...line.toString().matchAll(/"id"\s*:\s*(-?\d{16,})/g)] : [];
  return long.find((match) => Number(match[1]) === id)?.[1] ?? JSON.stringify(id);
}
