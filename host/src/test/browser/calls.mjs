import assert from 'node:assert/strict';
import { argumentsOn, awaitState, button, call, rowsOf, serverOn, start, submit, toolsOn, until } from './page.mjs';

/** The newest of the recent calls of this tool has this outcome. */
const awaitRecorded = (page, tool, outcome) => awaitState(rowsOf(page, 'recent', tool).first(), outcome);

export default {
  async 'a call runs beside a slow one, and each result names its tool'({ page, stage }) {
    await stage.set('shop', 'hold', '');
    const slow = await start(page, 'shop_hold');
    await button(page, 'Call shop_hold').click();
    await page.getByRole('alert').getByText('The same call is still running').waitFor();
    const quick = await call(page, 'notes_echo', { text: 'at once' }, 'success');
    assert.match(await quick.innerText(), /^notes_echo\s[^]*at once/);
    assert.match(await slow.innerText(), /^shop_hold\s+running/);

    await stage.clear('shop', 'hold');
    await awaitState(slow, 'success');
    assert.match(await slow.innerText(), /^shop_hold\s[^]*ran hold/);
    assert.doesNotMatch(await quick.innerText(), /hold/);
    await awaitRecorded(page, 'notes_echo', 'success');
    assert.doesNotMatch(await page.locator('#recent').innerText(), /at once/, 'arguments are not recorded');
  },

  async 'one call too many is refused with the reason, and Cancel reaches the server'({ page, stage }) {
    await stage.set('notes', 'hold', '');
    const held = [];
    for (const tag of ['c1', 'c2', 'c3']) held.push(await start(page, 'notes_hold', { tag }));
    await until(async () => (await stage.events('notes', 'tools/call')).filter((tag) => /^c\d/.test(tag)).length === 3);
    await submit(page, 'notes_echo', {});
    await page.getByRole('alert').getByText('Nothing was sent to notes_echo. 3 calls are still running').waitFor();

    for (const card of held) {
      await button(card, 'Cancel notes_hold').click();
      await awaitState(card, 'cancelled');
    }
    await awaitRecorded(page, 'notes_hold', 'cancelled');
    await until(async () => (await stage.events('notes', 'notifications/cancelled')).length === 3);
    await stage.clear('notes', 'hold');
    await call(page, 'notes_echo', {}, 'success');
  },

  async 'an outcome has the same name in the result, the recent calls and the totals'({ page, stage }) {
    const check = async (server, tool, json, outcome) => {
      await call(page, `${server}_${tool}`, json, outcome);
      await awaitRecorded(page, `${server}_${tool}`, outcome);
      await serverOn(page, server)
        .getByText(new RegExp(`^Calls: .*\\d ${outcome}`))
        .waitFor();
    };
    await check('notes', 'cwd', {}, 'blocked');
    await check('notes', 'raw', { result: { isError: true, content: [] } }, 'error');
    await stage.set('notes', 'refuse-start', 'not today');
    await check('notes', 'drop', {}, 'may have run');
    await check('notes', 'pid', {}, 'not run');
    await stage.clear('notes', 'refuse-start');
    await call(page, 'notes_pid', {}, 'success');
  },

  async "an error's data is shown, with every digit"({ page }) {
    const card = await call(page, 'shop_rpc_error', '{"data": {"invoice": 9007199254740993, "why": "paid"}}', 'error');
    assert.match(
      await card.innerText(),
      /no such invoice \(code -32602\)[^]*"invoice": 9007199254740993,\s+"why": "paid"/,
    );
  },

  async 'the tool and its arguments stay when its server is disconnected'({ page }) {
    await toolsOn(page).selectOption('shop_echo');
    await argumentsOn(page).fill('{"text": "typed with care"}');
    await button(page, 'Disconnect shop').click();
    await page.locator('#tool-warnings').getByText('shop_echo is not offered now: its server is disabled').waitFor();
    assert.equal(await argumentsOn(page).inputValue(), '{"text": "typed with care"}');
    await button(page, 'Call shop_echo').click();
    await page.getByRole('alert').getByText('Nothing was sent to shop_echo').waitFor();

    await button(page, 'Connect shop').click();
    await page.locator('#tool-warnings p').waitFor({ state: 'detached' });
    assert.equal(await toolsOn(page).inputValue(), 'shop_echo');
    // They also outlast a look at another tool.
    await toolsOn(page).selectOption('notes_order');
    await toolsOn(page).selectOption('shop_echo');
    await button(page, 'Call shop_echo').click();
    await page.locator('#results pre').first().getByText('typed with care').waitFor();
  },
};
