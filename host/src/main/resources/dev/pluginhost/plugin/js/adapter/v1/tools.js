// Tools of the 1.x API: `{description, args, execute}`.
import { AGENT, unknownList } from '../calls.js';
import { attempt } from '../errors.js';
import { stringify } from '../host.js';
import { emptyPlugin } from '../empty-plugin.js';
import { filePart, textPart, withDetails } from '../results.js';
import { fieldsToJsonSchema, isValidator, refuseArguments, toInputSchema, validate } from '../schemas.js';

/** @import { Call } from '../calls.js' */
/** @import { Adapted, Json, Offered, Result, Setup } from '../types.js' */

/** @param {any} value */
export const isTool = (value) => typeof value?.execute === 'function';

/** Adds a tool, unless its definition is unusable. @param {Adapted} plugin @param {string} name @param {any} tool @param {Setup} setup */
export function addTool(plugin, name, tool, setup) {
  return attempt(`Defining the tool ${name}`, () => {
    if (!isTool(tool)) throw new Error('it has no execute function');
    plugin.tools.set(name, adaptTool(name, tool, setup));
  });
}

/** The default export is named after the file, and any other `<file>_<export>`. @param {Record<string, any>} exported @param {Setup} setup */
export async function adaptToolsFile(exported, setup) {
  const tools = Object.entries(exported).filter(([, value]) => isTool(value));
  const plugin = emptyPlugin();
  for (const [name, tool] of tools) await addTool(plugin, name === 'default' ? setup.id : `${setup.id}_${name}`, tool, setup);
  return plugin;
}

/** @param {string} name @param {any} tool @param {Setup} setup @returns {Offered<Result>} */
function adaptTool(name, tool, setup) {
  const args = tool.args ?? {};
  const whole = isValidator(args) || args.type === 'object';
  return {
    definition: { name, description: String(tool.description ?? ''), inputSchema: whole ? toInputSchema(args) : fieldsToJsonSchema(args) },
    async run(call) {
      // As in OpenCode, the arguments are checked and then handed over as they came.
      const checks = whole ? [validate(args, call.args)] : Object.keys(args).map((key) => validate(args[key], call.args[key], [key]));
      refuseArguments(name, (await Promise.all(checks)).flatMap((check) => check.problems));
      /** @type {{title?: string, metadata?: Json}} */
      const details = {};
      return toResult(await tool.execute(call.args, toolContext(call, setup, details)), details);
    },
  };
}

/** @param {Call} call @param {Setup} setup @param {{title?: string, metadata?: Json}} details */
function toolContext(call, { project }, details) {
  const context = {
    sessionID: call.sessionID,
    messageID: call.messageID,
    callID: call.callID,
    agent: AGENT,
    directory: project.paths.directory,
    worktree: project.paths.worktree,
    extra: {},
    get abort() {
      return call.signal;
    },
    /** @param {{title?: string, metadata?: Json}} update */
    metadata(update = {}) {
      Object.assign(details, update);
      call.progress(String(update.title ?? stringify(update.metadata ?? {})));
    },
    ask: (/** @type {{permission: string, patterns?: string[]}} */ { permission, patterns }) => call.ask(permission, patterns),
  };
  // Not enumerable, so that a tool which only copies its context is not taken to need the conversation.
  return Object.defineProperty(context, 'messages', { get: () => unknownList('context.messages', []) });
}

/** @param {any} returned @param {{title?: string, metadata?: Json}} details @returns {Result} */
function toResult(returned, details) {
  const { output, title, metadata, attachments } = { ...details, ...(returned?.output === undefined ? { output: returned } : returned) };
  const files = (attachments ?? []).map((/** @type {any} */ file) => filePart(file.url, file.mime, file.filename));
  return withDetails({ content: [textPart(output), ...files] }, title, metadata);
}
