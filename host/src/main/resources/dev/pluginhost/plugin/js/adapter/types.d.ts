// The shapes that the adapter's modules share. What a plugin hands over is `any` until checked.

export type Json = any;

/** What the engine offers: the Java class PluginRealm, or `bun/main.js`. */
export interface Port {
  send(json: string): void;
  loaded(): void;
  entryOf(path: string): string;
  /** Runs `action` once nothing is left that would keep a Node process running. */
  whenIdle(action: () => void): void;
  /** Why a load has failed, if the engine knows more than the error says. */
  explain?(thrown: any): string | undefined;
}

/** What the Java class Attachments offers. */
export interface Attachments {
  isText(index: number): boolean;
  text(index: number): string;
  json(index: number): string;
  quote(text: string): string;
}

/** A value without its large parts, as the Java class Parcel describes it. */
export interface Packed {
  value: Json;
  large?: [path: (string | number)[], content: number | string][];
  overflows?: boolean;
}

/** A result on its way through a plugin's after-hooks. */
export interface Passing {
  /** The hooks' own copy. */
  result: Result;
  /** A copy that no hook has seen. */
  original(): Result;
  parcel: import('./parcel.js').Parcel;
  /** Set to the number of a part whose text is to be the JSON of `structuredContent`. */
  spellOutput?: number;
}

export interface Project {
  id: string;
  git: boolean;
  paths: { directory: string; worktree: string; home: string; config: string; state: string };
}

/** What a plugin is started with. `config` is replaced when the user's changes. */
export interface Setup {
  id: string;
  entry: string;
  toolsFile: boolean;
  options: Json;
  config: Json;
  switchedOff: string[];
  /** The `parts` of the version that loaded last. */
  knownParts: string[];
  project: Project;
  /** Tells the host that the plugin's contributions may have changed. */
  changed(): void;
}

/** A result of MCP's `tools/call`. */
export interface Result {
  content: Json[];
  isError?: boolean;
  structuredContent?: Json;
  _meta?: Json;
}

export interface Offered<T> {
  /** As MCP lists it. */
  definition: Json;
  run(call: import('./calls.js').Call): Promise<T>;
}

export type ChatKind = 'message' | 'system' | 'compaction';

/** A plugin of either API, in the host's terms. */
export interface Adapted {
  tools: Map<string, Offered<Result>>;
  prompts: Map<string, Offered<string>>;
  /** Full or partial entries, by name. */
  servers: Record<string, Json>;
  withoutEffect: Set<string>;
  /** The names of the exported functions that turned out to be plugins. */
  parts?: string[];
  /** Whether another config could make it add a server or a prompt. */
  readsConfig?: boolean;
  /** Whether `dispose` runs any of the plugin's own code. */
  cleansUp?: boolean;
  /** Changes `call.args`, or throws to block the call. */
  before?: (call: import('./calls.js').Call) => Promise<void>;
  /** Judges the arguments that will run. It throws to block, and gives a reason, maybe empty, to have the person asked. */
  evaluate?: (call: import('./calls.js').Call) => Promise<string | undefined>;
  after?: (call: import('./calls.js').Call, passing: Passing) => Promise<Result>;
  define?: (definition: Json) => Promise<Json>;
  /** Each edits a list of texts for the model, as the Java interface ChatHooks describes. */
  chat?: Partial<Record<ChatKind, (call: import('./calls.js').Call, texts: string[]) => Promise<string[]>>>;
  /** Whether its own code hears the events. */
  listens?: boolean;
  onEvent?: (type: string, data: Json) => void;
  /** Applies the plugin to `Setup.config` again. */
  configure?: () => Promise<void>;
  dispose?: () => Promise<void>;
}

/** How the 2.x API hands work to a plugin and takes it back: as promises, or as Effects. */
export interface Style {
  /** Runs what a plugin's callback has returned. */
  run(work: any, signal?: AbortSignal): Promise<any>;
  lift(action: () => unknown): any;
  /** As `lift`, for a registration that is undone by the function which `add` returns. */
  register(add: () => () => void): any;
  stream(events: AsyncIterable<Json>): any;
  /** Starts the plugin, and resolves to its cleanup. */
  start(plugin: any, context: object): Promise<unknown>;
  /** What the context of a tool offers for learning of a cancellation. */
  cancellation(call: import('./calls.js').Call): object;
}
