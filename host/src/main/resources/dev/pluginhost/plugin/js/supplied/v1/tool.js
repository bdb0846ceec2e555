// What `@opencode-ai/plugin` is at run time, for a plugin that has no copy of its own.
import { z } from 'zod';

export const tool = Object.assign(/** @template T @param {T} definition */ (definition) => definition, { schema: z });
