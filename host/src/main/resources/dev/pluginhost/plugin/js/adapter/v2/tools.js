// Tools and tool hooks of the 2.x API.
import { createRequire } from 'node:module';
import { AGENT } from '../calls.js';
import { stringify } from '../host.js';
import { once, withFields } from '../parcel.js';
import { DETAILS, filePart, textOf, textPart, withDetails, withText } from '../results.js';
import { refuseArguments, toInputSchema, validate } from '../schemas.js';
import { permissionFor } from './permissions.js';

/** @import { Call } from '../calls.js' */
/** @import { Json, Offered, Passing, Result, Setup, Style } from '../types.js' */
/** @typedef {(hook: string, event: Json) => Promise<void>} Trigger */

/** @param {Call} call */
const identify = (call) => ({ sessionID: call.sessionID, agent: AGENT, messageID: call.messageID, id: call.callID });

/** An Effect Schema as a Standard Schema; any other as it is. @param {any} schema @param {Setup} setup */
function standard(schema, setup) {
  if (!schema?.ast) return schema;
  const Schema = createRequire(setup.entry)('effect/Schema');
  return Schema.toStandardJSONSchemaV1(Schema.toStandardSchemaV1(schema));
}

/** @param {any} tool @param {Setup} setup @param {Style} style @returns {Offered<Result>} */
export function adaptTool(tool, setup, style) {
  if (typeof tool.execute !== 'function') throw new Error('it has no execute function');
  const input = standard(tool.input, setup);
  return {
    definition: { name: tool.id, description: String(tool.description ?? ''), inputSchema: toInputSchema(input) },
    async run(call) {
      const { value, problems } = await validate(input, call.args);
      refuseArguments(tool.id, problems);
      if (tool.options?.permission) await call.ask(tool.options.permission);
      const progress = (/** @type {Json} */ update) => style.lift(() => call.progress(String(update?.title ?? stringify(update))));
      const context = { ...identify(call), ...style.cancellation(call), progress };
      return toResult(await style.run(tool.execute(value, context), call.signal));
    },
  };
}

/** A file that a hook has left alone is the part that it was made from, with all its fields. @param {Json} content @param {Json[]} [originals] */
function toParts(content, originals = []) {
  if (!Array.isArray(content)) return [textPart(content)];
  const madeFrom = (/** @type {Json} */ file) => originals.find((part) => part.data && part.mimeType === file.mime && fromPart(part).uri === file.uri);
  return content.map((part) => (part.type === 'file' ? (madeFrom(part) ?? filePart(part.uri, part.mime, part.name)) : part));
}

/** @param {Json} part */
const fromPart = (part) => (part.data ? { type: 'file', uri: `data:${part.mimeType};base64,${part.data}`, mime: part.mimeType } : part);

/** @param {Json} output */
const structured = (output) => (Object(output) === output && !Array.isArray(output) ? { structuredContent: output } : {});

/** @param {any} returned @returns {Result} */
function toResult(returned) {
  const { output, content, metadata } = typeof returned === 'string' ? { content: returned, output: undefined, metadata: undefined } : (returned ?? {});
  return withDetails({ content: toParts(content ?? output), ...structured(output) }, undefined, metadata);
}

/** The shell tool is `bash` in 1.x, whose names the host uses, and `shell` in 2.x. @param {Call} call */
const toolName = (call) => (call.tool === 'bash' ? 'shell' : call.tool);

/** @param {Call} call @param {Trigger} trigger */
export async function before(call, trigger) {
  const event = { ...identify(call), tool: toolName(call), input: call.args };
  await trigger('tool.execute.before', event);
  call.args = event.input;
}

/** @param {Call} call @param {Trigger} trigger @param {Setup} setup */
export async function evaluate(call, trigger, setup) {
  const source = { type: 'tool', messageID: call.messageID, id: call.callID };
  const verdict = { sessionID: call.sessionID, agent: AGENT, ...permissionFor(call, setup.project), metadata: {}, source, effect: 'allow', message: '' };
  await trigger('permission.evaluate', verdict);
  if (verdict.effect === 'deny') throw new Error(verdict.message || `the permission for ${call.tool} was denied`);
  return verdict.effect === 'ask' ? String(verdict.message ?? '') : undefined;
}

/** @param {Call} call @param {Passing} passing @param {Trigger} trigger @returns {Promise<Result>} */
export async function after(call, passing, trigger) {
  const { result, parcel } = passing;
  const about = { ...identify(call), tool: toolName(call), input: call.args };
  const parts = () => result.content ?? [];
  const text = once(() => textOf(parts()));
  if (result.isError) {
    const event = { ...about, status: 'error', error: { _tag: 'Tool.Error', message: text() } };
    await trigger('tool.execute.after', event);
    return event.error.message === text() ? result : withFields(result, { content: withText(parts(), event.error.message) });
  }
  const details = result._meta?.[DETAILS];
  const shown = { output: () => result.structuredContent ?? text(), content: once(() => parts().map(fromPart)), metadata: () => details?.metadata };
  /** @type {Json} */
  const event = { ...about, status: 'completed', result: {} };
  for (const [key, value] of Object.entries(shown)) parcel.derive(event.result, key, () => parcel.copy(value()));
  await trigger('tool.execute.after', event);

  const edited = (/** @type {keyof shown} */ key) => !parcel.isUntouched(event.result, key) && !parcel.same(event.result[key], shown[key]());
  let changed = edited('output') ? withOutput(passing, event.result.output) : result;
  if (edited('content') && event.result.content !== undefined) {
    passing.spellOutput = undefined;
    changed = withFields(changed, { content: toParts(event.result.content, parts()) });
  }
  return edited('metadata') ? withDetails(changed, details?.title, event.result.metadata) : changed;
}

/** The text of an object is left to the host, which knows the digits that JavaScript has lost. @param {Passing} passing @param {Json} output */
function withOutput(passing, output) {
  const { structuredContent } = structured(output);
  const content = withText(passing.result.content ?? [], structuredContent ? '' : output);
  if (structuredContent) passing.spellOutput = content.findIndex((part) => part.type === 'text');
  return withFields(passing.result, { content, structuredContent });
}
