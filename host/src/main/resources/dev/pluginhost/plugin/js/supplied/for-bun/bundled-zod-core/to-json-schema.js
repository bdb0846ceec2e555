export { toJSONSchema } from 'zod/v4/core';
