// A tool's JSON Schema, put for people. A server wrote it, so no part can be trusted to have its proper shape.

import { html } from './dom.js';

/** @import { Child } from './dom.js' */
/** @typedef {Record<string, unknown>} Schema */

/** References can make a short schema unfold into millions of fields. */
const MAX_FIELDS = 500;

/** @type {Record<string, unknown>} */
const BLANKS = { string: '', number: 0, integer: 0, boolean: false, array: [] };

const LISTS = { anyOf: 'any of', oneOf: 'one of', allOf: 'all of', prefixItems: 'item', items: 'item' };
const SINGLES = { items: 'each item', additionalProperties: 'any other field', not: 'not' };

/** Keywords that have a place of their own, or say nothing about arguments. All others are printed as they are. */
const PLACED = ['type', 'description', 'title', 'enum', 'properties', '$schema', '$id', '$defs', 'definitions'];

/** @param {unknown} value @returns {value is string} */
export function isText(value) {
  return typeof value === 'string';
}

/** @param {unknown} value @returns {value is Schema} */
function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The fields at every depth, each with its type, its allowed values and its other rules. @param {unknown} root */
export function describe(root) {
  let left = MAX_FIELDS;

  /** @param {unknown} given @param {unknown[]} outer the definitions that it lies in @returns {Child[]} */
  const body = (given, outer) => {
    const { schema, within } = resolve(given, root, outer);
    const parts = partsOf(schema);
    const shown = parts.slice(0, left);
    left -= shown.length;
    const entries = shown.flatMap(({ name, role, required, part }) => [
      html(
        'dt',
        {},
        role ?? html('code', {}, name),
        [` ${typeOf(resolve(part, root, within).schema)}`, required && 'required'].filter(Boolean).join(', '),
      ),
      html('dd', {}, ...body(part, within)),
    ]);
    const rules = rulesOf(schema);
    return [
      isText(schema.description) && html('p', {}, schema.description),
      entries.length > 0 && html('dl', {}, ...entries),
      rules.length > 0 && html('p', { class: 'rules' }, rules.join('; ')),
      shown.length < parts.length && html('p', {}, `${parts.length - shown.length} more are in the JSON Schema below.`),
    ];
  };
  return body(root, [root]);
}

/** Arguments to start from: the required fields, with their defaults or blanks. @param {unknown} root */
export function exampleOf(root) {
  let left = MAX_FIELDS;

  /** @param {unknown} given @param {unknown[]} outer @returns {unknown} */
  const example = (given, outer) => {
    if (left-- <= 0) return null;
    const { schema, within } = resolve(given, root, outer);
    const named = schema.default ?? schema.const ?? listOf(schema.enum)[0];
    if (named !== undefined) return named;
    const type = [schema.type].flat().find((one) => isText(one) && one !== 'null');
    if (type === 'object' || isObject(schema.properties)) {
      const required = partsOf(schema).filter((part) => part.required);
      return Object.fromEntries(required.map(({ name, part }) => [name, example(part, within)]));
    }
    if (isText(type) && Object.hasOwn(BLANKS, type)) return BLANKS[type];
    const [first] = listOf(schema.anyOf ?? schema.oneOf ?? schema.allOf);
    return first === undefined ? null : example(first, within);
  };
  const made = example(root, [root]);
  return isObject(made) ? made : {};
}

/**
 * Follows references within the schema. One that leads elsewhere, or into itself, stays as it is.
 * @param {unknown} given @param {unknown} root @param {unknown[]} outer
 * @returns {{schema: Schema, within: unknown[]}}
 */
function resolve(given, root, outer) {
  if (!isObject(given)) return { schema: given === false ? { type: 'not allowed' } : {}, within: outer };
  const { $ref, ...beside } = given;
  const target = isText($ref) ? lookUp($ref, root) : undefined;
  if (!isObject(target) || outer.includes(target) || outer.length > MAX_FIELDS) return { schema: given, within: outer };
  return resolve({ ...target, ...beside }, root, [...outer, target]);
}

/** @param {string} reference @param {unknown} root */
function lookUp(reference, root) {
  const [start, ...steps] = reference.split('/');
  if (start !== '#') return undefined;
  return steps
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce((node, step) => (Object.hasOwn(Object(node), step) ? Object(node)[step] : undefined), root);
}

/** The schemas inside this one. @param {Schema} schema @returns {{name?: string, role?: string, required?: boolean, part: unknown}[]} */
function partsOf(schema) {
  const fields = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return [
    ...fields.map(([name, part]) => ({ name, part, required: listOf(schema.required).includes(name) })),
    ...Object.entries(LISTS).flatMap(([keyword, role]) =>
      listOf(schema[keyword]).map((part, index) => ({ role: `${role} (${index + 1}):`, part })),
    ),
    ...Object.entries(SINGLES)
      .filter(([keyword]) => isObject(schema[keyword]))
      .map(([keyword, role]) => ({ role: `${role}:`, part: schema[keyword] })),
  ];
}

/** @param {Schema} schema */
function typeOf(schema) {
  const types = [schema.type].flat().filter(isText);
  return types.join(' or ') || (Object.keys(schema).some((keyword) => keyword !== 'description') ? 'as below' : 'any');
}

/** @param {Schema} schema */
function rulesOf({ required, ...schema }) {
  const others = Object.entries(schema).filter(
    ([keyword, value]) =>
      !PLACED.includes(keyword) &&
      !(Object.hasOwn(LISTS, keyword) && Array.isArray(value)) &&
      !(Object.hasOwn(SINGLES, keyword) && isObject(value)),
  );
  const unlisted = listOf(required).filter((name) => isText(name) && !Object.hasOwn(Object(schema.properties), name));
  return [
    Array.isArray(schema.enum) && `one of ${schema.enum.map((value) => JSON.stringify(value)).join(', ')}`,
    unlisted.length > 0 && `requires ${unlisted.join(', ')}`,
    ...others.map(([keyword, value]) =>
      keyword === 'additionalProperties' && value === false ? 'no other fields' : `${keyword} ${JSON.stringify(value)}`,
    ),
  ].filter(isText);
}

/** @param {unknown} value @returns {unknown[]} */
function listOf(value) {
  return Array.isArray(value) ? value : [];
}
