// zod 3 has no JSON Schema of its own. This describes the shape; zod itself checks the rest.

/** @import { Json } from './types.js' */

/** @param {any} schema @returns {Json} */
export function fromZod3(schema) {
  return { ...shapeOf(schema), ...(schema.description && { description: schema.description }) };
}

/** @param {any} schema @returns {Json} */
function shapeOf(schema) {
  const definition = schema._def;
  switch (definition.typeName) {
    case 'ZodString':
      return { type: 'string' };
    case 'ZodNumber':
      return { type: schema.isInt ? 'integer' : 'number' };
    case 'ZodBoolean':
      return { type: 'boolean' };
    case 'ZodNull':
      return { type: 'null' };
    case 'ZodLiteral':
      return { const: definition.value };
    case 'ZodEnum':
      return { type: 'string', enum: definition.values };
    case 'ZodArray':
      return { type: 'array', items: fromZod3(definition.type) };
    case 'ZodRecord':
      return { type: 'object', additionalProperties: fromZod3(definition.valueType) };
    case 'ZodUnion':
    case 'ZodDiscriminatedUnion':
      return { anyOf: [...definition.options.values()].map(fromZod3) };
    case 'ZodNullable':
      return { anyOf: [fromZod3(definition.innerType), { type: 'null' }] };
    case 'ZodDefault':
      return { ...fromZod3(definition.innerType), default: definition.defaultValue() };
    case 'ZodObject': {
      const fields = Object.entries(schema.shape);
      return {
        type: 'object',
        properties: Object.fromEntries(fields.map(([name, field]) => [name, fromZod3(field)])),
        required: fields.filter(([, field]) => !field.isOptional()).map(([name]) => name),
      };
    }
    default: {
      const inner = definition.innerType ?? definition.schema;
      return inner ? fromZod3(inner) : {};
    }
  }
}
