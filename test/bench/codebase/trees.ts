import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const WORDS =
  'order user cache field query model admin form token route index value event queue price stock mail page'.split(' ');
const git = (root, ...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: Infinity });

export const filesIn = (root) => git(root, 'ls-files', '-z').split('\0').slice(0, -1);

function commitAll(root) {
  git(root, 'init', '-q');
  git(root, 'add', '-Af');
  const settings = ['user.name=bench', 'user.email=bench@example.com', 'commit.gpgsign=false', 'gc.auto=0'];
  git(root, ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-qm', 'Add everything');
}

/** Python modules of about 6 KB that call one another. Each brings names of its own, so the vocabulary grows too. */
export function generate(root, count) {
  const word = (seed) => WORDS[(Math.imul(seed + 1, 0x9e3779b1) >>> 8) % WORDS.length];
  const name = (file, at) => `${word(file * 31 + at)}_${word(file * 17 + at * 5)}_${(file * 24 + at).toString(36)}`;
  for (let file = 0; file < count; file++) {
    const methods = Array.from({ length: 24 }, (_, at) => {
      const [own, other] = [name(file, at), name((file * 7 + at * 13) % count, at)];
      const item = word(file + at);
      return `    def ${own}(self, ${item}, limit=${at}):
        """Return each ${item} that the ${word(at * file)} allows."""
        found = [x for x in self.${other}(${item}) if x.size < limit]
        return {"${item}": found, "count": len(found)}\n`;
    });
    const target = path.join(root, `app/part${Math.floor(file / 40)}/${word(file)}_${file}.py`);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, `class Service${file}:\n${methods.join('\n')}`);
  }
  commitAll(root);
}

/** A monorepo's shape: 60,000 short files in 29,000 folders. */
export function generateWide(root) {
  const word = (seed) => WORDS[(Math.imul(seed + 1, 0x9e3779b1) >>> 8) % WORDS.length];
  for (let file = 0; file < 60_000; file++) {
    const leaf = file % 28_000;
    const folder = path.join(root, `package${Math.floor(leaf / 28)}/${word(leaf)}${leaf}`);
    const [name, used] = [`${word(file)}_${word(file * 7)}_${file.toString(36)}`, word(file * 13)];
    if (file === leaf) fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, `${name}.py`), `def ${name}(${used}):\n    return ${used}.size + ${file}\n`);
  }
  commitAll(root);
}

/** Returns a function that removes it. */
export function addWorktree(root, folder) {
  git(root, 'worktree', 'add', '-q', '--detach', folder);
  return () => git(root, 'worktree', 'remove', '--force', folder);
}

/** Twenty files of 900 KB on one line each, whose names and words match the questions. Returns their folder. */
export function addBundles(root) {
  const folder = path.join(root, 'bundles');
  fs.mkdirSync(folder);
  for (let bundle = 0; bundle < 20; bundle++) {
    let text = '';
    for (let at = 0; text.length < 900_000; at++) {
      const [word, id] = [WORDS[at % WORDS.length], (bundle * 50_000 + at).toString(36)];
      text += `function _${id}(e,t){return e.${word}?t.map(n=>n+${at}):{${word}:"${id}"}}`;
    }
    fs.writeFileSync(path.join(folder, `${WORDS[bundle % WORDS.length]}.${bundle}.js`), text);
  }
  return folder;
}

/** With its history, which the ranking reads. */
export function copy(repository, root) {
  fs.cpSync(repository, root, { recursive: true, verbatimSymlinks: true });
}

export function copyTenTimes(repository, root) {
  const filter = (file) => path.basename(file) !== '.git';
  for (let at = 0; at < 10; at++)
    fs.cpSync(repository, path.join(root, `copy${at}`), { recursive: true, verbatimSymlinks: true, filter });
  commitAll(root);
}
