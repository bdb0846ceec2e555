// The schemas of tools, from whichever library and copy a plugin has, as JSON Schema.
import { copy } from './host.js';
import { load } from './lazy.js';

/** @import { Json } from './types.js' */

/** @param {any} value */
export const isValidator = (value) => typeof value?.['~standard']?.validate === 'function' || typeof value?.safeParseAsync === 'function';

/** @param {any} schema @param {'input' | 'output'} [side] @returns {Json} */
export function toJsonSchema(schema, side = 'input') {
  const json = copy(isValidator(schema) ? convert(schema, side) : schema);
  if (Object(json) !== json) return {};
  delete json.$schema;
  return json;
}

/** @param {any} schema @param {'input' | 'output'} side */
function convert(schema, side) {
  // zod lets a schema describe itself, but some releases then fail on one that has a description.
  const own = schema._zod?.toJSONSchema?.();
  if (own) return own;
  const standard = schema['~standard']?.jsonSchema;
  if (standard) return standard[side]({ target: 'draft-2020-12', libraryOptions: { unrepresentable: 'any' } });
  if (schema._zod) {
    // Each copy of zod keeps descriptions in a registry of its own, so the schema is asked for them.
    const metadata = { get: (/** @type {any} */ part) => part.meta?.() };
    const { toJSONSchema } = load('bundled-zod-core/to-json-schema.js');
    return toJSONSchema(schema, { io: side, unrepresentable: 'any', metadata });
  }
  return schema._def ? load('./zod3.js').fromZod3(schema) : {};
}

/** MCP wants an object at the top. @param {any} schema */
export const toInputSchema = (schema) => ({ ...toJsonSchema(schema), type: 'object' });

/** The schema of an object, given one for each field. @param {Record<string, any>} fields */
export function fieldsToJsonSchema(fields) {
  const entries = Object.entries(fields);
  const properties = entries.map(([name, field]) => {
    const json = toJsonSchema(field);
    return [name, isValidator(field) ? moved(json, `#/properties/${name}`) : json];
  });
  const required = entries.filter(([, field]) => isRequired(field)).map(([name]) => name);
  return { type: 'object', properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}

/** @param {any} field */
function isRequired(field) {
  return field?._zod ? field._zod.optin === undefined : !field?.isOptional?.();
}

/** A schema whose references to itself still hold once it stands at `place`. @param {Json} json @param {string} place @returns {Json} */
function moved(json, place) {
  if (Array.isArray(json)) return json.map((item) => moved(item, place));
  if (Object(json) !== json) return json;
  const move = (/** @type {[string, Json]} */ [key, value]) =>
    key === '$ref' && typeof value === 'string' ? [key, value.replace(/^#/, () => place)] : [key, moved(value, place)];
  return Object.fromEntries(Object.entries(json).map(move));
}

/** @param {any} schema @param {unknown} value @param {string[]} [at] @returns {Promise<{value: unknown, problems: string[]}>} */
export async function validate(schema, value, at = []) {
  if (!isValidator(schema)) return { value, problems: [] };
  const outcome = await (schema['~standard'] ? schema['~standard'].validate(value) : schema.safeParseAsync(value));
  const problems = (outcome.issues ?? outcome.error?.issues ?? []).map((/** @type {any} */ issue) => {
    const path = [...at, ...(issue.path ?? []).map((/** @type {any} */ step) => String(step?.key ?? step))];
    return path.length ? `${path.join('.')}: ${issue.message}` : issue.message;
  });
  return { value: outcome.value ?? outcome.data, problems };
}

/** @param {string} tool @param {string[]} problems */
export function refuseArguments(tool, problems) {
  if (problems.length) throw new Error(`Invalid arguments for ${tool}: ${problems.join('; ')}`);
}
