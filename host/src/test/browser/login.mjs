import assert from 'node:assert/strict';
import { awaitState, button, call, serverOn } from './page.mjs';

/** Opens the dialog, and gives its link to the authorization server. */
async function beginLogin(page) {
  await awaitState(serverOn(page, 'guarded'), 'needs a login');
  await button(page, 'Log in guarded').click();
  const link = page.getByRole('link', { name: /^Continue at 127\.0\.0\.1:/ });
  await link.waitFor();
  return link;
}

async function awaitLoggedIn(page) {
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  await awaitState(serverOn(page, 'guarded'), 'connected');
  await call(page, 'guarded_read', {}, 'success');
}

async function paste(page, address) {
  await page.getByLabel('paste').fill(address);
  const [response] = await Promise.all([page.waitForResponse(/redirect$/), page.getByLabel('paste').press('Enter')]);
  return response.status();
}

/** Where the authorization server sends a browser, which on another machine cannot follow. */
async function redirectFrom(link) {
  return (await fetch(await link.getAttribute('href'), { redirect: 'manual' })).headers.get('location');
}

export default {
  async 'an OAuth login leads from the button to a call, and again by a pasted address'({ page, stage }) {
    const denied = new URL(await redirectFrom(await beginLogin(page)));
    denied.searchParams.delete('code');
    denied.searchParams.set('error', 'access_denied');
    await paste(page, denied.href);
    await page.getByRole('dialog').getByText('access_denied').waitFor();
    await button(page, 'Close').click();

    await (await beginLogin(page)).click();
    await awaitLoggedIn(page);

    await stage.revokeLogins();
    await call(page, 'guarded_read', {}, 'not run');
    const link = await beginLogin(page);
    assert.equal(await paste(page, 'http://127.0.0.1/callback?state=of-another-login&code=x'), 400);
    assert.equal(await paste(page, await redirectFrom(link)), 204);
    await awaitLoggedIn(page);
  },
};
