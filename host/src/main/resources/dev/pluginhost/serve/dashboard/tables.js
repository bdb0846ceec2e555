// The servers, plugins and recent calls of one scope.

import { html } from './dom.js';
import { startOf, timeline } from './timeline.js';
import { ago, duration, labelOf, needOf, ownerKey, stateOfPlugin, timeOfDay, toneOf } from './words.js';

/** @import { Child } from './dom.js' */
/** @import { Calls, Owner, Plugin, RecentCall, Server } from './types.js' */

/** @typedef {{title: string, kind?: string}} Column */
/** @typedef {{name: string, key?: number, cells: (Child | Child[])[], remarks: Child[]}} Row */

/** @type {Record<string, string>} */
const ENGINES = { graaljs: 'GraalJS', bun: 'Bun' };

const STATE = { title: 'State', kind: 'status' };
const CALL_COLUMNS = numeric('Calls', 'Median', '95th');

/** @param {Server[]} servers @param {number} now */
export function serverTable(servers, now) {
  const start = startOf(servers, now);
  const columns = [
    STATE,
    { title: `Up, last ${duration(now - start)}`, kind: 'uptime' },
    ...numeric('Tools', 'Reconnects'),
    ...CALL_COLUMNS,
    { title: 'Actions', kind: 'actions' },
  ];
  const rows = servers.map((server) => ({
    name: server.name,
    cells: [
      badge(server.state),
      timeline(server.timeline, start, now),
      toolsOf({ kind: 'server', name: server.name }, server.tools),
      server.restarts.toLocaleString(),
      ...callCells(server.calls),
      buttons(server),
    ],
    remarks: [disconnection(server) ?? trouble(server, now), mishaps(server.calls), history(server, now)],
  }));
  return table('Server', columns, rows, 'No MCP servers are configured.');
}

/** @param {Plugin[]} plugins */
export function pluginTable(plugins) {
  const rows = plugins.map((plugin) => ({
    name: plugin.id,
    cells: [
      badge(stateOfPlugin(plugin)),
      runtimeOf(plugin),
      toolsOf({ kind: 'plugin', name: plugin.id }, plugin.tools.length),
      ...callCells(plugin.calls),
    ],
    remarks: remarksOn(plugin),
  }));
  const columns = [STATE, { title: 'Runs on' }, ...numeric('Tools'), ...CALL_COLUMNS];
  return table('Plugin', columns, rows, 'No plugins are loaded.');
}

/** @param {RecentCall[]} calls */
export function callTable(calls) {
  const rows = calls.map((call) => ({
    name: call.tool,
    key: call.number,
    cells: [badge(call.outcome), timeOfDay(call.ended), duration(call.duration)],
    remarks: [call.arguments && html('code', {}, call.arguments)],
  }));
  const columns = [{ title: 'Outcome', kind: 'status' }, { title: 'Ended' }, ...numeric('Took')];
  return table('Tool', columns, rows, 'No calls yet.');
}

/** @param {string} state */
export function badge(state) {
  return html('span', { class: `state ${toneOf(state)}` }, labelOf(state));
}

/** @param {Server} server */
function buttons({ name, state }) {
  /** A button keeps its key when its action changes, and so keeps the focus. @type {(key: string, action: string, text: string) => Element} */
  const button = (key, action, text) =>
    html(
      'button',
      { 'data-key': key, 'data-action': action, 'data-server': name, 'aria-label': `${text} ${name}` },
      text,
    );
  const off = state === 'disabled';
  return [
    state === 'needs_auth' && button('login', 'login', 'Log in'),
    !off && button('retry', state === 'connected' ? 'restart' : 'connect', state === 'idle' ? 'Start' : 'Reconnect'),
    off ? button('switch', 'connect', 'Connect') : button('switch', 'disconnect', 'Disconnect'),
  ];
}

/** @param {Owner} owner @param {number} count */
function toolsOf(owner, count) {
  const label = `Show the tools of ${owner.name} (${count})`;
  const attributes = { class: 'link', 'data-owner': ownerKey(owner), 'aria-label': label, title: label };
  return count > 0 ? html('button', attributes, count.toLocaleString()) : '0';
}

/** @param {Plugin} plugin */
function runtimeOf({ kind, engine }) {
  if (engine) return ENGINES[engine.name] ?? engine.name;
  return kind === 'java' ? 'Java' : 'JavaScript';
}

/** @param {Plugin} plugin @returns {Child[]} */
function remarksOn(plugin) {
  const { state, engine, needsOpenCode, hooksWithoutEffect, calls } = plugin;
  const [error, ...codeOrStack] = state.error?.split('\n') ?? [];
  return [
    error &&
      html(
        'p',
        { class: 'bad' },
        state.outdated && 'The old version is serving, since its latest edit did not load: ',
        error,
      ),
    codeOrStack.length > 0 && html('pre', { tabindex: 0 }, codeOrStack.join('\n')),
    state.activity && note(state.activity),
    state.dormant && note('It is not running, because it has nothing to do outside OpenCode.'),
    engine && html('p', { class: engine.lacking ? 'warn' : 'quiet' }, `On ${runtimeOf(plugin)}: ${engine.reason}`),
    ...Object.entries(needsOpenCode ?? {}).map(([tool, features]) =>
      html('p', { class: 'warn' }, `The tool ${tool} ${needOf(features)}.`),
    ),
    mishaps(calls),
    hooksWithoutEffect.length > 0 && note(`Hooks without effect here: ${hooksWithoutEffect.join(', ')}`),
  ];
}

/** @param {Server} server */
function disconnection({ disconnected, notKept }) {
  if (!disconnected) return undefined;
  return notKept
    ? html('p', { class: 'warn' }, `Disconnected only until a restart, because ${notKept}.`)
    : note('Disconnected until you connect it, also after a restart of the host.');
}

/** @param {Server} server @param {number} now */
function trouble({ state, error, nextRetry }, now) {
  if (!error) return undefined;
  const wait = (nextRetry ?? now) - now;
  const retry = wait > 0 ? `Next try in ${Math.ceil(wait / 1000)} s.` : 'Trying now.';
  return html(
    'p',
    { class: toneOf(state), 'data-key': 'trouble' },
    error,
    state === 'degraded' && html('b', {}, retry),
  );
}

/** @param {Calls} calls */
function mishaps({ outcomes }) {
  const counts = Object.entries(outcomes).filter(([outcome]) => outcome !== 'success');
  return (
    counts.length > 0 && note(`Calls: ${counts.map(([outcome, count]) => `${count} ${labelOf(outcome)}`).join(', ')}`)
  );
}

/** @param {Server} server @param {number} now */
function history({ lastError, lastErrorAt, output }, now) {
  const error = lastError && lastErrorAt !== undefined && `Last error, ${ago(now - lastErrorAt)}`;
  if (!error && output.length === 0) return undefined;
  return html(
    'details',
    {},
    html('summary', {}, error ? `${error}${output.length > 0 ? ', and output' : ''}` : 'Output'),
    error && html('p', {}, lastError),
    output.length > 0 && html('pre', { tabindex: 0 }, output.join('\n')),
  );
}

/** @param {Calls} calls */
function callCells({ total, median, p95 }) {
  return [total.toLocaleString(), ...[median, p95].map((millis) => (total > 0 ? duration(millis) : '–'))];
}

/** @param {...string} titles @returns {Column[]} */
function numeric(...titles) {
  return titles.map((title) => ({ title, kind: 'number' }));
}

/** @param {string} subject @param {Column[]} columns @param {Row[]} rows @param {string} ifEmpty */
function table(subject, columns, rows, ifEmpty) {
  if (rows.length === 0) return note(ifEmpty);
  const heads = [{ title: subject }, ...columns].map(({ title, kind = '' }) =>
    html('th', { scope: 'col', class: kind }, title),
  );
  return html('table', {}, html('thead', {}, html('tr', {}, ...heads)), ...rows.map((row) => group(row, columns)));
}

/**
 * A row, and beneath it whatever more there is to say. On a narrow page each cell shows its column's title.
 * @param {Row} row @param {Column[]} columns
 */
function group({ name, key, cells, remarks }, columns) {
  const data = columns.map(({ title, kind = '' }, index) =>
    html('td', { class: kind, 'data-title': title }, ...[cells[index]].flat()),
  );
  return html(
    'tbody',
    { 'data-key': key ?? name },
    html('tr', {}, html('th', { scope: 'row' }, name), ...data),
    remarks.some(Boolean) && html('tr', { class: 'remarks' }, html('td', { colspan: cells.length + 1 }, ...remarks)),
  );
}

/** @param {string} text */
function note(text) {
  return html('p', { class: 'quiet' }, text);
}
