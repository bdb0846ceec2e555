// Tells when a plugin has nothing to do outside OpenCode, so that the host can stop it.
import { hooksOf } from './hooks.js';
import { openRequests } from './host.js';

/** @import { Adapted, Port } from './types.js' */

/** Whatever else a plugin with only these hooks keeps running is there to serve them. */
const MODEL_HOOKS = new Set(['auth', 'provider']);

/** Bun acts when one of these is set, which it would no longer do if they were redefined. */
const ENGINE_VARIABLES = /^(TZ|NODE_TLS_REJECT_UNAUTHORIZED|BUN_.*|.*_PROXY)$/i;

/** @type {Set<string>} */
const variablesRead = new Set();
let hasOffered = false;
/** Nothing until the wait for that has begun. @type {boolean | undefined} */
let idle;

/** @param {Adapted} plugin */
const offersSomething = (plugin) =>
  plugin.tools.size > 0 || plugin.prompts.size > 0 || Object.keys(plugin.servers).length > 0 || Object.values(hooksOf(plugin)).some(Boolean);

/** Notes the first read of each variable. It edits the object itself, which is `Bun.env` too. */
export function watchVariables() {
  const { env } = process;
  for (const [name, value] of Object.entries(env)) {
    const unwatch = () => Reflect.defineProperty(env, name, { value, writable: true });
    /** @type {PropertyDescriptor & ThisType<typeof env>} */
    const watched = {
      get() {
        variablesRead.add(name);
        unwatch();
        return value;
      },
      set(next) {
        if (unwatch()) this[name] = next;
      },
    };
    if (ENGINE_VARIABLES.test(name) || !Reflect.defineProperty(env, name, watched)) variablesRead.add(name);
  }
}

/** @param {Port} port @param {() => void} onIdle */
function awaitIdle(port, onIdle) {
  port.whenIdle(async () => {
    const open = openRequests();
    await Promise.allSettled(open);
    if (open.length) return awaitIdle(port, onIdle);
    idle = true;
    onIdle();
  });
}

/**
 * What the Java class Dormancy reads, if the plugin may be stopped. A timer or a socket may be its
 * work, or may add a tool later, so it waits for those to end.
 * @param {Adapted} plugin @param {Port} port @param {() => void} askAgain
 */
export function dormancyOf(plugin, port, askAgain) {
  hasOffered ||= offersSomething(plugin);
  const forOpenCode = [...plugin.withoutEffect];
  // With no hook at all, its work may be to hold something until it is told to clean up.
  if (hasOffered || (!forOpenCode.length && (plugin.cleansUp || process.listenerCount('exit') > 0))) return undefined;
  const forModels = forOpenCode.length > 0 && forOpenCode.every((name) => MODEL_HOOKS.has(name));
  if (!forModels && idle === undefined) {
    idle = false;
    awaitIdle(port, askAgain);
  }
  const readsConfig = Boolean(plugin.readsConfig);
  // Any other may do its work as it loads, or add what it finds in the project that day.
  const lasting = forModels || (forOpenCode.length > 0 && !readsConfig);
  return forModels || idle ? { lasting, readsConfig, variables: [...variablesRead] } : undefined;
}
