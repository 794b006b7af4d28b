import { chromium } from 'playwright-core';
import { serve } from '../../../scripts/lib/codeServer.mjs';

function query(target?: string) {
  if (!target) return 'ew=true';
  return `${target.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(target)}`;
}

/** Starts code-server and opens its workbench in headless Chromium. */
export async function launchInBrowser(installation, { profile, env, target, restricted, viewport }) {
  const starting = [
    serve(installation.codeServer, { profile, env, workspaceTrust: restricted }),
    chromium.launch({
      executablePath: installation.chromium,
      // The workbench must work with no network, so no name resolves.
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    }),
  ] as const;
  const close = () =>
    Promise.allSettled([starting[0].then((server) => server.stop()), starting[1].then((browser) => browser.close())]);
  try {
    const [server, browser] = await Promise.all(starting);
    const permissions = ['clipboard-read', 'clipboard-write'];
    // Over loopback, compressing the workbench only costs time.
    const extraHTTPHeaders = { 'accept-encoding': 'identity' };
    const settings = { viewport, permissions, extraHTTPHeaders, locale: 'en-US', reducedMotion: 'reduce' } as const;
    const page = await browser.newPage(settings);
    page.on('dialog', (leaving) => void leaving.accept());
    await page.goto(`${server.address}/?${query(target)}`, { waitUntil: 'commit', timeout: 120_000 });
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}
