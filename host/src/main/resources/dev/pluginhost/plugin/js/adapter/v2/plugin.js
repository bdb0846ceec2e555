// Plugins of the 2.x API: they register transforms and hooks on a context.
import { attempt, messageWithPlace } from '../errors.js';
import { log } from '../host.js';
import { emptyPlugin } from '../empty-plugin.js';
import { prompt, skillPrompt } from '../prompts.js';
import { CHAT_HOOKS, chatHooks, eventsFor } from './chat.js';
import { createContext } from './context.js';
import { editServers, listEditor, toolEditor } from './editors.js';
import { Events } from './events.js';
import { adaptTool, after, before, evaluate } from './tools.js';

/** @import { Adapted, Json, Setup, Style } from '../types.js' */

const HONOURED = new Set(['tool.transform', 'mcp.transform', 'command.transform', 'skill.transform', 'tool.execute.before', 'tool.execute.after', 'permission.evaluate', ...CHAT_HOOKS]);

/** A plugin's registrations, and what they add up to. */
export class Registry {
  plugin = emptyPlugin();
  events = new Events((listens) => {
    this.plugin.listens = listens;
    this.#setup.changed();
  });
  /** What the transforms have made, by id. @type {Record<'tool' | 'command' | 'skill', Map<string, any>>} */
  items = { tool: new Map(), command: new Map(), skill: new Map() };
  /** @type {Set<{name: string, callback: (input: any) => unknown}>} */
  #registered = new Set();
  #setup;
  #style;

  /** @param {Setup} setup @param {Style} style */
  constructor(setup, style) {
    this.#setup = setup;
    this.#style = style;
  }

  /** Returns the function that undoes it. @param {string} name @param {(input: any) => unknown} callback */
  add(name, callback) {
    const registration = { name, callback };
    this.#registered.add(registration);
    this.rebuild(name.split('.')[0]);
    return () => {
      if (this.#registered.delete(registration)) this.rebuild(name.split('.')[0]);
    };
  }

  /** Replays the transforms of one domain. @param {string} domain */
  rebuild(domain) {
    const { plugin } = this;
    if (domain === 'mcp') plugin.servers = editServers(this.#setup.config.mcp ?? {}, (editor) => this.replay('mcp', editor));
    if (domain === 'tool') this.#rebuildTools();
    if (domain === 'command' || domain === 'skill') this.#rebuildPrompts(domain);

    /** @type {import('./tools.js').Trigger} */
    const trigger = async (name, event) => {
      for (const callback of this.#callbacks(name)) await this.#style.run(callback(event));
    };
    const has = (/** @type {string} */ name) => this.#callbacks(name).length > 0;
    plugin.before = has('tool.execute.before') ? (call) => before(call, trigger) : undefined;
    plugin.evaluate = has('permission.evaluate') ? (call) => evaluate(call, trigger, this.#setup) : undefined;
    plugin.after = has('tool.execute.after') ? (call, passing) => after(call, passing, trigger) : undefined;
    plugin.readsConfig = has('mcp.transform');
    plugin.chat = chatHooks(has, trigger);
    plugin.withoutEffect = new Set([...this.#registered].map(({ name }) => name).filter((name) => !HONOURED.has(name)));
    this.#setup.changed();
  }

  /** @param {string} name */
  #callbacks(name) {
    return [...this.#registered].filter((registration) => registration.name === name).map(({ callback }) => callback);
  }

  /** @param {string} domain @param {object} editor */
  replay(domain, editor) {
    for (const transform of this.#callbacks(`${domain}.transform`)) attempt(`A transform of ${domain}`, () => transform(editor));
  }

  #rebuildTools() {
    this.items.tool = new Map();
    this.replay('tool', toolEditor(this.items.tool));
    this.plugin.tools = new Map();
    for (const [id, tool] of this.items.tool) {
      try {
        this.plugin.tools.set(id, adaptTool(tool, this.#setup, this.#style));
      } catch (thrown) {
        log('warn', `Defining the tool ${id} failed: ${messageWithPlace(thrown)}`);
      }
    }
  }

  /** @param {'command' | 'skill'} domain */
  #rebuildPrompts(domain) {
    this.items[domain] = new Map();
    this.replay(domain, listEditor(this.items[domain], (item) => item.id ?? item.name));
    const prompts = new Map();
    for (const [id, skill] of this.items.skill) prompts.set(id, skillPrompt(id, skill.description, String(skill.content ?? ''), skill.path));
    for (const [id, command] of this.items.command) {
      // The prompt is whatever the command sends to the session.
      prompts.set(id, prompt(id, command.description, async (call, text) => {
        await this.#style.run(command.execute({ sessionID: call.sessionID, prompt: { text }, delivery: 'steer' }), call.signal);
        return call.said.join('\n\n');
      }));
    }
    this.plugin.prompts = prompts;
  }
}

/** @param {any} definition @param {Setup} setup @param {Style} style @returns {Promise<Adapted>} */
export async function adaptPlugin(definition, setup, style) {
  const registry = new Registry(setup, style);
  const context = createContext(registry, setup, style);
  const cleanup = await style.start(definition, context);
  let events = 0;
  return Object.assign(registry.plugin, {
    cleansUp: typeof cleanup === 'function',
    configure: async () => registry.rebuild('mcp'),
    onEvent(/** @type {string} */ type, /** @type {Json} */ data) {
      const { location } = context;
      for (const [name, told] of eventsFor(type, data, location)) registry.events.publish({ id: `evt_${++events}`, created: Date.now(), type: name, location, data: told });
    },
    async dispose() {
      // What the cleanup unregisters is of no interest to the host any more.
      setup.changed = () => {};
      registry.events.close();
      if (typeof cleanup === 'function') await attempt('Cleaning up', () => cleanup());
    },
  });
}
