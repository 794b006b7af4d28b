// How many false statements of real rule files `check` finds, how often it is wrong, and what it costs.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { percentile, report } from './measure';

const USAGE = `npm run bench -- claims LABELS.jsonl CLONES_FOLDER [--show] [--only TEXT]

A line of labels is {"repo": "owner/name", "files": [audited paths], "defects": [{"path", "lines", "kind", "subject"}],
"unsure": [{"path", "line"}]}. Each clone is named owner+name, and is checked out at the labelled commit with its history.

  --show       also print each miss, each false alarm, and the findings in files that were not audited
  --only TEXT  only the repositories whose name matches this regular expression`;

const DECIDABLE = ['path', 'name', 'command', 'version', 'dependency'];
// The command's peak memory, in kilobytes, as the last line of its standard error.
const MEMORY = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

function check(folder) {
  const start = performance.now();
  const args = ['--import', MEMORY, path.join(__dirname, 'cli.js'), 'check', '--json', '--cwd', folder];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
  if (!stdout) throw new Error(`${folder}: ${stderr}`);
  const megabytes = Number(stderr.trim().split('\n').at(-1)) / 1024;
  return { problems: JSON.parse(stdout).problems, seconds: (performance.now() - start) / 1000, megabytes };
}

function measure({ repo, files, defects, unsure = [] }, clones, show) {
  const { problems, seconds, megabytes } = check(path.join(clones, repo.replace('/', '+')));
  const stale = problems.filter(({ code }) => code === 'rule.stale');
  const isAt = (found) => (label) => label.path === found.path && (label.lines ?? [label.line]).includes(found.line);
  const audited = stale.filter((found) => files.includes(found.path));
  const lines = [...new Map(audited.map((found) => [`${found.path}:${found.line}`, found])).values()];
  const right = lines.filter((found) => defects.some(isAt(found)));
  const wrong = lines.filter((found) => !right.includes(found) && !unsure.some(isAt(found)));
  const decidable = defects.filter(({ kind }) => DECIDABLE.includes(kind));
  const missed = decidable.filter((defect) => !stale.some((found) => isAt(found)(defect)));
  const cost = `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`;
  console.log(
    `${repo}: ${decidable.length - missed.length} of ${decidable.length}, ${wrong.length} false alarms, ${cost}`,
  );
  if (show) {
    const print = (word, { path, line, message }) => console.log(`  ${word} ${path}:${line} ${message}`);
    for (const { kind, path, lines, subject } of missed)
      print('missed', { path, line: lines[0], message: `${kind} ${subject}` });
    for (const found of wrong) print('FALSE', found);
    for (const found of stale.filter((each) => !audited.includes(each))) print('elsewhere', found);
    for (const found of problems.filter(({ code }) => code === 'check.incomplete')) print('incomplete', found);
  }
  return { right, wrong, decidable, missed, seconds, megabytes };
}

const options = { show: { type: 'boolean' }, only: { type: 'string', default: '' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [labels, clones] = positionals;
if (!clones) console.log(USAGE);
else {
  const all = fs
    .readFileSync(labels, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const results = all
    .filter(({ repo }) => new RegExp(values.only).test(repo))
    .map((each) => measure(each, clones, values.show));
  const [right, wrong, decidable, missed, seconds, megabytes] = Object.keys(results[0]).map((key) =>
    results.flatMap((each) => each[key]),
  );
  for (const kind of DECIDABLE) {
    const [total, lost] = [decidable, missed].map((some) => some.filter((defect) => defect.kind === kind).length);
    console.log(`${kind}: ${total - lost} of ${total}`);
  }
  report(`Defects missed, of ${decidable.length}`, (100 * missed.length) / decidable.length, 35, '%');
  report(
    `False alarms, of ${right.length + wrong.length} lines`,
    (100 * wrong.length) / (right.length + wrong.length),
    10,
    '%',
  );
  report('Median time', percentile(seconds, 0.5), 5, 's');
  report('Longest time', Math.max(...seconds), 15, 's');
  report('Most memory', Math.max(...megabytes), 400, 'MB');
}
