// A project's agents, as each version of OpenCode lists them.
import { AGENT } from '../calls.js';
import { definitionsOf } from './definitions.js';

/** @import { Json } from '../types.js' */
/** @typedef {{action: string, resource: string, effect: string}} Rule */

const DEFAULT_PERMISSION = { '*': 'allow', read: { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' }, external_directory: 'ask', question: 'deny' };
const INTERNAL = { mode: 'primary', hidden: true, permission: 'deny' };
const SEARCHING = Object.fromEntries(['grep', 'glob', 'list', 'bash', 'webfetch', 'websearch', 'read'].map((tool) => [tool, 'allow']));

/** Those of OpenCode 1.19 and 2.2. Their prompts are OpenCode's own, and are left out. @type {Record<string, Json>} */
const BUILT_IN = {
  build: { mode: 'primary', description: 'Does the work, with every tool that the rules allow.', permission: { question: 'allow' } },
  plan: { mode: 'primary', description: 'Plans, and edits no files.', permission: { question: 'allow', edit: 'deny' } },
  general: { mode: 'subagent', description: 'Researches a question, or does a task of several steps.' },
  explore: { mode: 'subagent', description: 'Searches the code, and edits no files.', permission: { '*': 'deny', ...SEARCHING } },
  compaction: INTERNAL,
  title: INTERNAL,
  summary: INTERNAL,
};

/** The actions that 2.x has renamed. @type {Record<string, string>} */
const IN_V2 = { bash: 'shell', task: 'subagent' };

/** For `client.app.agents`. @param {Json} written the user's config @param {Json} edited as the plugin left it */
export async function agentsOfV1(written, edited) {
  return (await agentsOf(written, edited)).map(({ id, entry, model, rules, native }) => ({
    name: entry.name ?? id,
    description: entry.description,
    mode: entry.mode ?? 'all',
    native,
    hidden: entry.hidden,
    temperature: entry.temperature,
    topP: entry.top_p,
    color: entry.color,
    model: model && { providerID: model.providerID, modelID: model.id },
    variant: model?.variant ?? entry.variant,
    prompt: entry.prompt ?? entry.system,
    steps: entry.steps ?? entry.maxSteps,
    options: entry.options ?? {},
    permission: rules.map(({ action, resource, effect }) => ({ permission: action, pattern: resource, action: effect })),
  }));
}

/** For `ctx.agent`, by id. @param {Json} config @returns {Promise<Map<string, Json>>} */
export async function agentsOfV2(config) {
  const agents = (await agentsOf(config, config)).map(({ id, entry, model, rules, native }) => ({
    ...blankAgentOfV2(id),
    ...(native && { name: id[0].toUpperCase() + id.slice(1) }),
    description: entry.description,
    mode: entry.mode ?? 'primary',
    hidden: entry.hidden ?? false,
    color: entry.color,
    model,
    system: entry.system ?? entry.prompt,
    steps: entry.steps ?? entry.maxSteps,
    permissions: rules.map((rule) => ({ ...rule, action: IN_V2[rule.action] ?? rule.action })),
  }));
  return new Map(agents.map((agent) => [agent.id, agent]));
}

/** What a transform starts from when it names a new agent. @param {string} id */
export function blankAgentOfV2(id) {
  return { id, name: id, mode: 'primary', hidden: false, request: { settings: {}, headers: {}, body: {} }, permissions: rulesIn({ permission: DEFAULT_PERMISSION }) };
}

/** Those that are switched on, the default one first. @param {Json} written @param {Json} edited */
async function agentsOf(written, edited) {
  const defined = await definitionsOf('agent', written, edited);
  const first = edited.default_agent ?? AGENT;
  return Object.keys({ ...BUILT_IN, ...defined })
    .filter((id) => !defined[id]?.disable && !defined[id]?.disabled)
    .sort((a, b) => Number(b === first) - Number(a === first) || (a < b ? -1 : 1))
    .map((id) => {
      const entry = { ...BUILT_IN[id], ...defined[id] };
      const rules = [{ permission: DEFAULT_PERMISSION }, BUILT_IN[id], edited, defined[id]].flatMap(rulesIn);
      return { id, entry, model: modelOf(entry), rules, native: Object.hasOwn(BUILT_IN, id) };
    });
}

/** @param {Json} entry whose model is `provider/model`, `provider/model#variant` or an object */
function modelOf({ model, variant }) {
  if (typeof model !== 'string') return model && { providerID: model.providerID, id: model.model, variant: model.variant ?? variant };
  const [, providerID, id, named] = /^([^/]*)\/?([^#]*)#?(.*)$/s.exec(model) ?? [];
  return { providerID, id, variant: named || variant };
}

/** The rules of a config or an agent, in the syntax of either version. @param {Json} holder @returns {Rule[]} */
function rulesIn(holder) {
  const { tools, permission, permissions } = holder ?? {};
  /** @param {Json} value @returns {[string, Json][]} */
  const byPattern = (value) => (typeof value === 'string' ? [['*', value]] : Object.entries(value ?? {}));
  return [
    ...Object.entries(tools ?? {}).map(([tool, on]) => ({ action: /^(write|patch)$/.test(tool) ? 'edit' : tool, resource: '*', effect: on ? 'allow' : 'deny' })),
    ...byPattern(permission).flatMap(([action, effects]) => byPattern(effects).map(([resource, effect]) => ({ action, resource, effect }))),
    ...(Array.isArray(permissions) ? permissions : []),
  ];
}
