import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { candidatesOf, inspectAll } from '../../src/core/context/inspection';
import { MAX_INCLUDED_FILES } from '../../src/core/context/limits';
import { loadFromGraph, openGraph } from '../../src/core/context/loader';
import { flattenSources } from '../../src/core/context/projectContext';
import { CachedWorkspace } from '../../src/core/workspace/cachedWorkspace';
import { Gate } from '../../src/core/workspace/gate';
import { createDiskWorkspace, realPathOf } from '../../src/node/diskWorkspace';
import { percentile, report } from './measure';

const EDITS = 40;
// Large enough that every file is sent, at both sizes.
const WINDOW = 10_000_000;
const prose = (name) =>
  Array.from({ length: 12 }, (_, n) => `- In ${name}, rule ${n} keeps functions short and names plain.`).join('\n');

/** The include lines are dealt out among the rules, and name the parts in turn. */
function writeRules(root, { rules, parts, lines }) {
  for (const folder of ['.cursor/rules', 'docs']) fs.mkdirSync(`${root}/${folder}`, { recursive: true });
  const texts = Array.from({ length: rules }, (_, n) => `---\nalwaysApply: true\n---\n${prose(`rule ${n}`)}`);
  for (let n = 0; n < lines; n++) texts[n % rules] += `\n@../../docs/${n % parts}.md`;
  for (const [n, text] of texts.entries()) fs.writeFileSync(`${root}/.cursor/rules/${n}.mdc`, text);
  for (let n = 0; n < parts; n++) fs.writeFileSync(`${root}/docs/${n}.md`, prose(`part ${n}`));
  return rules + Math.min(parts, MAX_INCLUDED_FILES);
}

/** The median times after a saved edit, by the steps that the editor takes. */
async function measure(size) {
  const root = realPathOf(fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bench-')));
  const files = writeRules(root, size);
  const cache = new CachedWorkspace(createDiskWorkspace());
  const graph = await openGraph(new Gate(cache, { root }), {});
  const changed = (file) => {
    cache.invalidate(file, false);
    graph.forget(file);
  };
  const times = { reload: [], diagnostics: [] };
  for (let edit = 0; edit < EDITS; edit++) {
    const edited = `${root}/docs/0.md`;
    fs.appendFileSync(edited, `\nEDIT${edit}\n@gone.md`);
    const start = performance.now();
    changed(edited);
    const context = await loadFromGraph(graph, { folder: root, window: WINDOW });
    times.reload.push(performance.now() - start);

    const inspections = await inspectAll(graph, await candidatesOf(graph.gate, [root]));
    times.diagnostics.push(performance.now() - start);

    const loaded = flattenSources(context.sources).filter(({ state }) => state === 'loaded').length;
    const isReported = inspections.some(({ problems }) => problems.some(({ file }) => file === edited));
    if (loaded !== files || !context.text.includes(`EDIT${edit}\n`) || !isReported)
      throw new Error('The edit did not show.');
    fs.writeFileSync(edited, prose('part 0'));
    changed(edited);
  }
  fs.rmSync(root, { recursive: true });
  return { reload: percentile(times.reload, 0.5), diagnostics: percentile(times.diagnostics, 0.5) };
}

async function main() {
  const small = await measure({ rules: 50, parts: 200, lines: 200 });
  const large = await measure({ rules: 500, parts: 2000, lines: 2000 });
  // A prompt reads at most 1,000 included files, so to send ten times the files the rest must be rules.
  const allSent = await measure({ rules: 1500, parts: 1000, lines: 2000 });
  report('Reload after one edit, 50 rules with 200 includes', small.reload, 20);
  report('Reload and diagnostics of every file', small.diagnostics, 50);
  report('Reload at ten times the files', large.reload / small.reload, 12, 'times');
  report('Diagnostics at ten times the files', large.diagnostics / small.diagnostics, 12, 'times');
  report('Reload at ten times the files, all sent', allSent.reload / small.reload, undefined, 'times');
}

void main();
