import assert from 'node:assert/strict';
import { argumentsOn, awaitState, button, call, FAR, MARKUP, submit, toolsOn, until } from './page.mjs';

const listed = (page) => toolsOn(page).locator('option').allTextContents();

export default {
  async 'one of 360 tools is found by words, by its owner and from its server'({ page }) {
    await until(async () => (await listed(page)).length > 360);
    assert.deepEqual(
      await toolsOn(page)
        .locator('optgroup')
        .evaluateAll((all) => all.map(({ label }) => label)),
      [`server ${FAR}`, 'server notes', 'server shop', 'plugin plugin-host'],
    );

    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.keyboard.type('OVERDUE shop');
    assert.deepEqual(await listed(page), ['shop_report_271']);
    await page.keyboard.press('Enter');
    await button(page, 'Call shop_report_271').waitFor();

    await page.keyboard.press('/');
    await page.keyboard.type('echo');
    assert.equal((await listed(page)).length, 3);
    await page.getByLabel('Server or plugin').selectOption('server shop');
    assert.deepEqual(await listed(page), ['shop_echo']);

    await page.getByRole('button', { name: 'Show the tools of notes' }).click();
    assert.deepEqual([...new Set((await listed(page)).map((name) => name.split('_')[0]))], ['notes']);
    assert.equal((await listed(page)).length, 16);
    await page.keyboard.press('ArrowDown');
    await button(page, 'Call notes_big').waitFor();
  },

  async 'the whole schema is shown, and arguments are checked before they are sent'({ page, stage }) {
    await toolsOn(page).selectOption('notes_order');
    const help = await page.locator('#tool-help').innerText();
    for (const part of [
      /speed string, required\s+one of "normal", "express"/,
      /address object, required\s+city string, required\s+Where it goes\s+forward /,
      /lines array\s+each item: object\s+count integer\s+minimum 1/,
      /any of \(1\): string\s+maxLength 40\s+any of \(2\): null/,
      /no other fields/,
    ]) {
      assert.match(help, part);
    }
    assert.deepEqual(JSON.parse(await argumentsOn(page).inputValue()), { speed: 'normal', address: { city: '' } });

    const refusal = page.locator('#refusal');
    await submit(page, 'notes_order', '{not json');
    await refusal.getByText('The arguments are not JSON').waitFor();
    await submit(page, 'notes_order', { tag: 'unfit', speed: 'slow', address: {}, lines: [{ count: 0 }] });
    await refusal.getByText('do not fit its schema').waitFor();
    assert.match(
      (await refusal.locator('li').allInnerTexts()).sort().join('\n'),
      /^address: .*city.*\nlines\[0]\.count: .*\nspeed: .*express.*$/,
    );
    assert(!(await stage.events('notes', 'tools/call')).includes('unfit'));

    await button(page, 'Send them anyway').click();
    await awaitState(page.locator('#results article'), 'success');
    assert((await stage.events('notes', 'tools/call')).includes('unfit'));

    const unchecked = await call(page, 'notes_odd', { a: 'x' }, 'success');
    assert.match(await unchecked.innerText(), /The arguments were not checked/);
  },

  async 'markup in a description, a schema and a result is text'({ page }) {
    await toolsOn(page).selectOption('notes_markup');
    assert.equal(await page.locator('#tool-help > p').innerText(), MARKUP);
    assert.equal(await page.locator('#tool-help dd').innerText(), MARKUP);
    const card = await call(page, 'notes_echo', { text: MARKUP }, 'success');
    assert.equal(await card.locator('pre').first().innerText(), MARKUP);
    assert.equal(await page.locator('main img, main i').count(), 0);
  },
};
