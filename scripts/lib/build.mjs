import fs from 'node:fs';
import path from 'node:path';
import { binOf, readJson, root, run, say } from './run.mjs';

/** Whether node_modules holds each package of the lock file at its version. Other platforms' packages are optional. */
export function dependenciesAreCurrent(folder = root) {
  const { packages } = readJson(path.join(folder, 'package-lock.json'));
  return Object.entries(packages).every(([place, { version, optional }]) => {
    if (place === '') return true;
    const manifest = path.join(folder, place, 'package.json');
    return fs.existsSync(manifest) ? readJson(manifest).version === version : optional === true;
  });
}

export function ensureDependencies() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    throw new Error(`This is Node ${process.versions.node}. Install Node 20.19 or newer.`);
  if (dependenciesAreCurrent()) return;
  say('node_modules is missing or out of date: running npm ci');
  run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], {
    stdio: 'inherit',
    shell: process.platform === 'win32',
  });
}

export function build() {
  say('Building');
  run(process.execPath, ['esbuild.mjs'], { stdio: 'inherit' });
}

export function vsixPath() {
  const { name, version } = readJson(path.join(root, 'package.json'));
  return path.join(root, `${name}-${version}.vsix`);
}

/** Packages what `build` wrote, and returns the file's path. */
export function packageVsix() {
  const file = vsixPath();
  say(`Packaging ${path.basename(file)}`);
  // The README's links and images are relative, which the editor's page for an extension cannot follow.
  const page = ['--readme-path', 'media/extensionPage.md', '--allow-missing-repository'];
  run(process.execPath, [binOf('@vscode/vsce', 'vsce'), 'package', '--no-dependencies', ...page, '--out', file]);
  return file;
}
