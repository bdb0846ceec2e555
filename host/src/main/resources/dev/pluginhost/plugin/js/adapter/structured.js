// A result may say the same twice, as text and as `structuredContent`. Hooks that redact know only the text.
import { parse, same } from './host.js';
import { withFields } from './parcel.js';
import { textOf } from './results.js';

/** @import { Json, Passing, Result } from './types.js' */

/**
 * Carries a hook's edit of the content over to `structuredContent`, or leaves that out where the
 * edit cannot be followed. It is kept where possible, since clients insist on it if the tool has an
 * output schema.
 * @param {Passing} passing @param {Result} after @returns {Result}
 */
export function withEditInStructure({ original, parcel }, after) {
  if (!('structuredContent' in after)) return after;
  const before = original();
  const stays = (/** @type {'content' | 'structuredContent'} */ key) => parcel.isUntouched(after, key) || parcel.same(after[key], before[key]);
  if (stays('content') || !stays('structuredContent') || losesNothing(before, after)) return after;
  return withFields(after, { structuredContent: follow(before.structuredContent, textOf(before.content), textOf(after.content)) });
}

/** @param {Result} before @param {Result} after */
function losesNothing(before, after) {
  const text = textOf(after.content);
  const remains = (/** @type {Json} */ part) => (part.type === 'text' ? text.includes(part.text) : after.content?.some((each) => same(each, part)));
  return (before.content ?? []).every(remains);
}

/**
 * Puts the new text in place of the old, and the same for the JSON that they spell.
 * @param {Json} structure @param {string} oldText @param {string} newText
 * @returns {Json} undefined if the structure holds anything else that the new text does not show
 */
function follow(structure, oldText, newText) {
  const [oldJson, newJson] = [oldText, newText].map(objectIn);
  /** @param {Json} value @returns {Json} */
  function visit(value) {
    if (value === oldText) return newText;
    if (value === null || typeof value === 'boolean') return value;
    if (typeof value !== 'object') return newText.includes(String(value)) ? value : undefined;
    if (oldJson && newJson && Array.isArray(oldJson) === Array.isArray(newJson) && same(value, oldJson)) return newJson;
    if (Array.isArray(value)) {
      const items = value.map(visit);
      return items.includes(undefined) ? undefined : items;
    }
    const fields = Object.entries(value).map(([key, field]) => [key, oldText.includes(key) && !newText.includes(key) ? undefined : visit(field)]);
    return fields.some(([, field]) => field === undefined) ? undefined : Object.fromEntries(fields);
  }
  return visit(structure);
}

/** @param {string} text @returns {Json} */
function objectIn(text) {
  try {
    return /^\s*[[{]/.test(text) ? parse(text) : undefined;
  } catch {
    return undefined;
  }
}
