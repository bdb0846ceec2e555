// The servers, plugins and recent calls of one scope.

import { html } from './dom.js';
import { startOf, timeline } from './timeline.js';
import { duration, labelOf, timeOfDay, toneOf } from './words.js';

/** @import { Child } from './dom.js' */
/** @import { Calls, Plugin, RecentCall, Server } from './types.js' */

const CALL_COLUMNS = ['Calls', 'Median', '95th'];
const NUMERIC_COLUMNS = ['Tools', 'Reconnects', 'Took', ...CALL_COLUMNS];

/** @param {Server[]} servers @param {number} now */
export function serverTable(servers, now) {
  const start = startOf(servers, now);
  const columns = [
    'Server',
    'State',
    `Up, last ${duration(now - start)}`,
    'Tools',
    'Reconnects',
    ...CALL_COLUMNS,
    'Actions',
  ];
  const groups = servers.map((server) =>
    group(
      server.name,
      [
        cell(badge(server.state)),
        cell(timeline(server.timeline, start, now)),
        number(server.tools),
        number(server.restarts),
        ...callCells(server.calls),
        html('td', { class: 'actions' }, ...buttons(server)),
      ],
      [trouble(server, now), mishaps(server.calls), history(server)],
    ),
  );
  return table(columns, groups, 'No MCP servers are configured.');
}

/** @param {Plugin[]} plugins */
export function pluginTable(plugins) {
  const groups = plugins.map(({ id, kind, state, tools, hooksWithoutEffect, calls }) =>
    group(
      id,
      [
        cell(badge(state.status)),
        cell(kind === 'java' ? 'Java' : 'JavaScript'),
        number(tools.length),
        ...callCells(calls),
      ],
      [
        state.error && html('p', { class: 'bad' }, state.error),
        state.activity && note(state.activity),
        mishaps(calls),
        hooksWithoutEffect.length > 0 && note(`Hooks without effect here: ${hooksWithoutEffect.join(', ')}`),
      ],
    ),
  );
  return table(['Plugin', 'State', 'Kind', 'Tools', ...CALL_COLUMNS], groups, 'No plugins are loaded.');
}

/** @param {RecentCall[]} calls */
export function callTable(calls) {
  const groups = calls.map((call) =>
    group(
      call.tool,
      [cell(badge(call.outcome)), cell(timeOfDay(call.ended)), number(duration(call.duration))],
      [call.arguments && html('code', {}, call.arguments)],
      call.number,
    ),
  );
  return table(['Tool', 'Outcome', 'Ended', 'Took'], groups, 'No calls yet.');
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

/** @param {Server} server */
function history({ lastError, output }) {
  if (!lastError && output.length === 0) return undefined;
  const title = lastError ? `Last error${output.length > 0 ? ' and output' : ''}` : 'Output';
  return html(
    'details',
    {},
    html('summary', {}, title),
    lastError && html('p', {}, lastError),
    output.length > 0 && html('pre', { tabindex: 0 }, output.join('\n')),
  );
}

/** @param {Calls} calls */
function callCells({ total, median, p95 }) {
  return [number(total), ...[median, p95].map((millis) => number(total > 0 ? duration(millis) : '–'))];
}

/** @param {string[]} columns @param {Element[]} groups @param {string} ifEmpty */
function table(columns, groups, ifEmpty) {
  if (groups.length === 0) return note(ifEmpty);
  const heads = columns.map((title) =>
    html('th', { scope: 'col', class: NUMERIC_COLUMNS.includes(title) ? 'number' : '' }, title),
  );
  return html('table', {}, html('thead', {}, html('tr', {}, ...heads)), ...groups);
}

/**
 * A row, and beneath it whatever more there is to say.
 * @param {string} name @param {Element[]} cells @param {Child[]} remarks @param {string | number} key
 */
function group(name, cells, remarks, key = name) {
  return html(
    'tbody',
    { 'data-key': key },
    html('tr', {}, html('th', { scope: 'row' }, name), ...cells),
    remarks.some(Boolean) && html('tr', { class: 'remarks' }, html('td', { colspan: cells.length + 1 }, ...remarks)),
  );
}

/** @param {Child} content */
function cell(content) {
  return html('td', {}, content);
}

/** @param {number | string} value */
function number(value) {
  return html('td', { class: 'number' }, value.toLocaleString());
}

/** @param {string} text */
function note(text) {
  return html('p', { class: 'quiet' }, text);
}
