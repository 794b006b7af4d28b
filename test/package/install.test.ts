import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import manifest from '../../package.json';
import { mcpClient } from '../support/mcpClient';
import { diskProject } from '../unit/support/diskProject';

const run = (cwd, command, ...args) =>
  execFileSync(command, args, {
    cwd,
    encoding: 'utf8',
    stdio: 'pipe',
    shell: command === 'npm' && process.platform === 'win32',
  });

/** Installing builds, which must not touch our own dist/. */
function copyOfCheckout() {
  const copy = diskProject();
  for (const file of run('.', 'git', 'ls-files', '-z', '-co', '--exclude-standard').split('\0')) {
    if (file && fs.existsSync(file)) copy.write(file, fs.readFileSync(file));
  }
  return copy;
}

const SOURCES = {
  'a packed tarball'() {
    const { root } = copyOfCheckout();
    fs.symlinkSync(path.resolve('node_modules'), `${root}/node_modules`, 'junction');
    return path.join(root, run(root, 'npm', 'pack', '--silent').trim().split('\n').at(-1));
  },
  // npm would take minutes to install the build tools in its clone, so the clone links to ours.
  'a git URL'() {
    const { root, write, commit } = copyOfCheckout();
    const modules = JSON.stringify(path.resolve('node_modules'));
    write(
      'link.cjs',
      `const fs = require('node:fs');
      if (!fs.existsSync('node_modules/esbuild')) fs.symlinkSync(${modules}, 'node_modules', 'junction');`,
    );
    const scripts = { ...manifest.scripts, prepare: `node link.cjs && ${manifest.scripts.prepare}` };
    write('package.json', JSON.stringify({ ...manifest, scripts, devDependencies: {}, overrides: {} }));
    fs.rmSync(`${root}/package-lock.json`);
    commit();
    return `git+${pathToFileURL(root)}`;
  },
};

it.each(Object.keys(SOURCES))('the command line, the server and the library run from %s', async (source) => {
  const { base, root } = diskProject({
    '.gitignore': 'node_modules\npackage*.json',
    'package.json': '{ "private": true }',
    'AGENTS.md': '@style.md',
    'style.md': 'STYLE RULES',
    'tax.py': 'def add_sales_tax(price):\n    return price\n',
    'plugin.mjs': `import { expandIncludes } from 'hermes-context';
      console.log((await expandIncludes('@style.md', { file: 'AGENTS.md' })).text);`,
  });
  run(root, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', SOURCES[source]());
  process.env.XDG_CACHE_HOME = `${base}/cache`;

  const cli = (...args) => run(root, 'npm', 'exec', '--offline', '--', 'hermes-context', ...args);
  expect(cli('show')).toContain('STYLE RULES');
  expect(cli('map', 'tax')).toContain('def add_sales_tax');
  expect(run(root, process.execPath, 'plugin.mjs')).toContain('STYLE RULES');
  const home = `${base}/home`;
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  fs.mkdirSync(home, { recursive: true });
  const connect = [`${root}/node_modules/hermes-context/dist/cli.js`, 'connect', 'claude', '--yes', '--home', home];
  execFileSync(process.execPath, connect, { cwd: root, env });
  const server = JSON.parse(fs.readFileSync(`${home}/.claude.json`, 'utf8')).mcpServers['hermes-context'];
  const { call } = await mcpClient({ ...server, cwd: root, env });
  expect((await call('project_rules', {})).text).toContain('STYLE RULES');
  expect((await call('search_codebase', { question: 'tax' })).text).toContain('def add_sales_tax');
  expect(fs.readdirSync(`${root}/node_modules/hermes-context`).toSorted()).toEqual([
    'LICENSE',
    'README.md',
    'dist',
    'package.json',
    'src',
  ]);
  expect(fs.readdirSync(`${root}/node_modules/hermes-context/src`)).toEqual(['api.d.ts']);
  const built = fs.readdirSync(`${root}/node_modules/hermes-context/dist`);
  expect(built.filter((name) => /^(extension|agentKeeper|webview|contextPage)|\.(ttf|css)$/.test(name))).toEqual([]);
});
