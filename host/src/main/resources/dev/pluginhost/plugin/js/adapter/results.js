// Between what plugins return and the results of MCP.
import { copy, stringify } from './host.js';
import { withFields } from './parcel.js';

/** @import { Call } from './calls.js' */
/** @import { Json, Result } from './types.js' */

/** Where a result keeps what OpenCode shows beside a tool's output. */
export const DETAILS = 'dev.pluginhost/details';

/** @param {unknown} value */
export const textPart = (value) => ({ type: 'text', text: typeof value === 'string' ? value : (stringify(value) ?? '') });

/** @param {Json[]} [parts] */
export function textOf(parts) {
  return (Array.isArray(parts) ? parts : []).flatMap((part) => (part?.type === 'text' ? [part.text] : [])).join('\n\n');
}

/** The parts with `text` in place of all their text. The first such part keeps its place and its other fields. @param {Json[]} parts @param {unknown} text */
export function withText(parts, text) {
  const first = parts.find((part) => part.type === 'text');
  if (!first) return [textPart(text), ...parts];
  return parts.flatMap((part) => (part === first ? [withFields(part, textPart(text))] : part.type === 'text' ? [] : [part]));
}

/** A file that a tool attaches: inline if its URL holds the data, or else as a link. @param {string} uri @param {string} mimeType @param {string} [name] */
export function filePart(uri, mimeType, name) {
  const header = /^data:[^,]*,/.exec(uri)?.[0];
  if (!header) return { type: 'resource_link', uri, name: name ?? uri, mimeType };
  const body = uri.slice(header.length);
  const data = header.endsWith(';base64,') ? body : Buffer.from(decodeURIComponent(body)).toString('base64');
  const type = /^(image|audio)\//.exec(mimeType)?.[1];
  if (type) return { type, data, mimeType };
  return { type: 'resource', resource: { uri: `attachment:${encodeURIComponent(name ?? 'file')}`, mimeType, blob: data } };
}

/** @param {Result} result @param {string | undefined} title @param {Json} metadata @returns {Result} */
export function withDetails(result, title, metadata) {
  if (!title && !Object.keys(metadata ?? {}).length && !result._meta?.[DETAILS]) return result;
  try {
    return withFields(result, { _meta: { ...result._meta, [DETAILS]: copy({ title, metadata }) } });
  } catch {
    // Metadata that is not JSON is no reason to lose the result of a tool that has run.
    return result;
  }
}

/** @param {Result} result @param {Call} call @returns {Result} */
export function withSaid(result, call) {
  return call.said.length ? withFields(result, { content: [...(result.content ?? []), ...call.said.map(textPart)] }) : result;
}

/** @param {string} who @param {string[]} missed */
export const warning = (who, missed) =>
  textPart(`\n[plugin-host] This result may be wrong or incomplete. ${who} used what is not supported here: ${missed.join(', ')}.`);

/** @param {string} who @param {Call} call @returns {Json[]} a part for each way in which the call fell short */
export function shortfalls(who, call) {
  const parts = call.unsupported.size ? [warning(who, [...call.unsupported])] : [];
  if (!call.unavailable.size) return parts;
  const missed = [...call.unavailable].join(', ');
  return [...parts, textPart(`\n[plugin-host] Do not rely on this result. ${who} needs OpenCode itself for ${missed}, and is running without it. Anything else that it did has taken effect.`)];
}

/**
 * Adds what the tool said on the side, and what it tried in vain: a plugin that swallows such an
 * error may well report "nothing found".
 * @param {Result} result @param {Call} call @returns {Result}
 */
export function finishResult(result, call) {
  const finished = withSaid(result, call);
  const notes = shortfalls('The tool', call);
  return notes.length ? { ...finished, content: [...finished.content, ...notes], isError: true } : finished;
}
