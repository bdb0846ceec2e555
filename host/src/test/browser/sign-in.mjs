import assert from 'node:assert/strict';
import { argumentsOn, awaitState, button, FAR, serverOn, start, submit, toolsOn, until } from './page.mjs';

async function enterToken(page, token) {
  await page.getByLabel('Admin token').fill(token);
  await page.keyboard.press('Enter');
}

const awaitNotice = (page, text) => page.locator('#notice').getByText(text).waitFor();

export default {
  async 'the link works once, and the admin token is checked but not kept'({ page, stage, link }) {
    assert.equal(new URL(page.url()).hash, '', 'the code has left the address');
    const token = await stage.token();
    const other = await page.context().newPage();
    await other.goto(link);
    await awaitNotice(other, 'This link has been used');
    for (const wrong of ['wrong', 'wrong ✓']) {
      await enterToken(other, wrong);
      await awaitNotice(other, 'did not accept that as its admin token');
    }
    await enterToken(other, token);
    await awaitState(serverOn(other, 'notes'), 'connected');

    const kept = await other.evaluate(() => JSON.stringify([globalThis.sessionStorage, globalThis.localStorage]));
    assert(!kept.includes(token));
    assert.equal(await other.getByLabel('Admin token').inputValue(), '');
    assert.deepEqual(await page.context().cookies(), []);
  },

  async 'a pass that expires brings the sign-in form, and what was typed stays'({ page, stage }) {
    await toolsOn(page).selectOption('notes_echo');
    await argumentsOn(page).fill('half typed');
    // A change of address makes the page ask again, now with the pass that is about to expire.
    await page.evaluate(
      (pass) => {
        globalThis.sessionStorage.setItem('plugin-host-pass', pass);
        globalThis.location.hash = 'again';
      },
      await stage.shortPass(),
    );

    await awaitNotice(page, 'Your sign-in has expired');
    assert(await page.locator('#scope').isHidden());
    await enterToken(page, await stage.token());
    await awaitState(serverOn(page, 'notes'), 'connected');
    assert.equal(await page.locator('#notice').innerText(), '');
    assert.equal(await argumentsOn(page).inputValue(), 'half typed');

    // A button finds out too, without waiting for the overview to.
    await page.evaluate(() => globalThis.sessionStorage.setItem('plugin-host-pass', 'dashboard.1.over'));
    await button(page, 'Disconnect notes').click();
    await awaitNotice(page, 'Your sign-in has expired');
    assert(await page.getByLabel('Admin token').isVisible());
  },

  async 'a host that is down is called down until it is back, and a disconnect outlasts it'({ page, stage, link }) {
    const token = await stage.token();
    const signedOut = await page.context().newPage();
    await signedOut.goto(link.split('#')[0]);
    await signedOut.getByLabel('Admin token').waitFor();
    await button(page, `Disconnect ${FAR}`).click();
    await serverOn(page, FAR).getByText('also after a restart').waitFor();
    await stage.set('shop', 'hold', '');
    const interrupted = await start(page, 'shop_hold', { tag: 'interrupted' });
    await until(async () => (await stage.events('shop', 'tools/call')).includes('interrupted'));

    await stage.stopHost();
    await stage.clear('shop', 'hold');
    await awaitState(interrupted, 'may have run');
    await page.locator('#connection').getByText('does not answer').waitFor();
    await button(page, 'Reconnect notes').click();
    await awaitNotice(page, 'Could not reconnect notes. The host does not answer');
    await submit(page, 'notes_echo', {});
    await page.locator('#refusal').getByText('The host does not answer').waitFor();
    await enterToken(signedOut, token);
    await awaitNotice(signedOut, 'The token was not checked. The host does not answer');

    await stage.startHost();
    await page.locator('#connection').getByText('live').waitFor();
    await awaitState(serverOn(page, 'notes'), 'connected');
    assert.doesNotMatch(await page.locator('body').innerText(), /does not answer|Failed to fetch/);
    await awaitState(serverOn(page, FAR), 'disabled');
    await button(page, `Connect ${FAR}`).click();
    await awaitState(serverOn(page, FAR), 'connected');

    await signedOut.locator('#connection').getByText('signed out').waitFor();
    assert.equal(await signedOut.locator('#notice').innerText(), '');
    await button(signedOut, 'Sign in').click();
    await awaitState(serverOn(signedOut, 'notes'), 'connected');
  },
};
