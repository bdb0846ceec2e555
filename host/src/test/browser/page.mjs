// How the cases find things on the page, and use them.
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';

export const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';
export const FAR = '<i>far</i>/ é';

/** The rows of one server, plugin or recent call. */
export function rowsOf(page, table, name) {
  return page.locator(`#${table} tbody`).filter({ has: page.getByRole('rowheader', { name, exact: true }) });
}

export const serverOn = (page, name) => rowsOf(page, 'servers', name);

export const button = (page, name) => page.getByRole('button', { name, exact: true });

export const argumentsOn = (page) => page.getByLabel('Arguments, as JSON');

export const toolsOn = (page) => page.getByRole('listbox', { name: 'Tools' });

export function awaitState(rows, state) {
  return rows.locator('.state').getByText(state, { exact: true }).waitFor();
}

/** Fills in the form and presses Call. */
export async function submit(page, tool, json) {
  await toolsOn(page).selectOption(tool);
  await argumentsOn(page).fill(typeof json === 'string' ? json : JSON.stringify(json));
  await button(page, `Call ${tool}`).press('Enter');
}

/** As `submit`, and gives the place of that call's result. */
export async function start(page, tool, json = {}) {
  const cards = page.locator('#results article');
  const before = await cards.evaluateAll((all) => Number(all[0]?.dataset.key ?? 0));
  await submit(page, tool, json);
  const card = page.locator(`#results article[data-key="${before + 1}"]`);
  await card.waitFor();
  return card;
}

/** As `start`, and waits for this outcome. */
export async function call(page, tool, json, outcome) {
  const card = await start(page, tool, json);
  await awaitState(card, outcome);
  return card;
}

/** For what happens outside the page. The limit only ends a failing case. */
export async function until(condition) {
  const signal = AbortSignal.timeout(45_000);
  while (!(await condition())) await setTimeout(20, undefined, { signal });
}

export function screenshot(page, name) {
  return page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
}
