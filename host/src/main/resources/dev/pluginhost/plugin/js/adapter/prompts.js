// Commands and skills, as MCP prompts.

/** @import { Call } from './calls.js' */
/** @import { Offered } from './types.js' */

/** @param {string} name @param {unknown} description @param {(call: Call, text: string) => Promise<string>} render @returns {Offered<string>} */
export function prompt(name, description, render) {
  return {
    definition: {
      name,
      ...(typeof description === 'string' && { description }),
      arguments: [{ name: 'arguments', description: 'The text after the command', required: false }],
    },
    run: (call) => render(call, String(call.args.arguments ?? '')),
  };
}

/** @param {string} name @param {unknown} description @param {string} content @param {string} file */
export function skillPrompt(name, description, content, file) {
  return prompt(name, description, async (_, text) => [content.trim(), `This skill's file is ${file}.`, text].filter(Boolean).join('\n\n'));
}

/** Fills in `$ARGUMENTS` and `$1`, `$2`...; the highest number takes the rest. @param {string} template @param {string} text */
export function fillTemplate(template, text) {
  const placeholder = /\$(ARGUMENTS|[1-9]\d*)/g;
  const used = [...template.matchAll(placeholder)].map((match) => Number(match[1]) || 0);
  if (!used.length) return text ? `${template}\n\n${text}` : template;
  const words = [...text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map((match) => match[1] ?? match[2] ?? match[0]);
  return template.replace(placeholder, (_, name) => {
    const position = Number(name);
    if (!position) return text;
    return position === Math.max(...used) ? words.slice(position - 1).join(' ') : (words[position - 1] ?? '');
  });
}
