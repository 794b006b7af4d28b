import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { mcpClient } from '../../support/mcpClient';
import { diskProject } from '../support/diskProject';

export const CLI = path.resolve('dist/cli.js');

/** A project beside a scratch home folder, and ways to run the built command line there. */
export function servedProject(files = {}) {
  const project = diskProject(files);
  const home = `${project.base}/home`;
  fs.mkdirSync(home, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  const run = (args, options = {}) =>
    spawnSync(process.execPath, [CLI, ...args], { cwd: project.root, env, encoding: 'utf8', ...options });

  /** `roots` is an array that the test may change, of paths or of `{ uri }`. */
  async function connect({
    name = 'test',
    roots,
    cwd = project.root,
    command = process.execPath,
    args = [CLI, 'mcp'],
    variables = {},
  } = {}) {
    const listed = () => ({ roots: roots.map((root) => ({ uri: root.uri ?? pathToFileURL(root).href })) });
    const withRoots = roots && {
      capabilities: { roots: { listChanged: true } },
      prepare: (client) => client.setRequestHandler(ListRootsRequestSchema, listed),
    };
    return mcpClient({ command, args, cwd, env: { ...env, ...variables } }, { name, ...withRoots });
  }

  const logged = () => fs.readFileSync(`${home}/.local/share/hermes-context/calls.jsonl`, 'utf8');
  return { ...project, home, env, run, connect, logged };
}
