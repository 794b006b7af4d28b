// `sessions` on 500 made-up sessions of 1 GB in all, a quarter from each assistant, and among other projects' records.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writeSession } from '../support/sessionRecords';
import { report } from './measure';

const SESSIONS = 500;
const BYTES = 1e9;
const TIME_LIMIT = 10_000;
const MEMORY_LIMIT = 200;
const FOLDERS = 40;
const OWN_NAMES = { claude: 'CLAUDE.md', codex: 'AGENTS.md', gemini: 'GEMINI.md', copilot: 'AGENTS.md' };

const ruleText = (name, lines) =>
  Array.from({ length: lines }, (_, n) => `- In ${name}, keep handler ${n} short, and name it for its job.\n`).join('');
/** With quotes and letters beyond ASCII, which both slow a parser. */
const code = (lines) =>
  Array.from(
    { length: lines },
    (_, n) => `export const fare${n} = (km) => km * ${n}; // "cents"${n % 40 ? '' : ' → €'}\n`,
  ).join('');

function createProject(root) {
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  };
  for (const name of new Set(Object.values(OWN_NAMES))) {
    write(name, ruleText(name, 150));
    for (let n = 0; n < FOLDERS; n++) write(`part${n}/${name}`, ruleText(`part${n}/${name}`, 20));
  }
  const skills = Array.from({ length: 32 }, (_, n) => `skill${n}`);
  for (const name of skills)
    write(`.agents/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: A task.\n---\nDo it.\n`);
  execFileSync('git', ['init', '-q', root]);
  return skills;
}

/** Each session reads files of 1 to 12 KB, edits and talks, until all together have their share of the bytes. */
function writeSessions(home, root, skills) {
  const texts = [20, 60, 100, 240].map(code);
  const ruleAt = (name) => ({ [name]: fs.readFileSync(path.join(root, name), 'utf8') });
  let [bytes, rounds] = [0, 150];
  for (let n = 0; n < SESSIONS; n++) {
    const [assistant, name] = Object.entries(OWN_NAMES)[n % 4];
    const steps = Array.from({ length: rounds }, (_, round) => {
      const folder = `part${(n + (round % 5)) % FOLDERS}`;
      const rules = round < 5 && assistant !== 'codex' ? ruleAt(`${folder}/${name}`) : {};
      return [
        { read: `${folder}/file${round}.ts`, text: texts[round % 4], rules },
        round % 3 ? { say: texts[0] } : { edit: `part${(n + round) % FOLDERS}/file.ts` },
      ];
    }).flat();
    steps.push({ skill: skills[n % 8] });
    const id = `${String(n).padStart(8, '0')}-session`;
    bytes += fs.statSync(writeSession(home, assistant, { id, root, rules: ruleAt(name), skills, steps })).size;
    if (n % 4 === 3) rounds += bytes < (BYTES * (n + 1)) / SESSIONS + 2e7 ? 2 : -2;
  }
  return bytes;
}

function measure(what, home, root, expected, limits = []) {
  const usage = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
  const args = ['--import', usage, path.join(__dirname, 'cli.js'), 'sessions', '--json'];
  const start = performance.now();
  const options = { cwd: root, env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home }, maxBuffer: 1e8 };
  const { stdout, stderr } = spawnSync(process.execPath, args, options);
  const time = performance.now() - start;
  const { sessions, problems } = JSON.parse(String(stdout));
  const whole = sessions.filter(({ rules, skills }) => rules.length > 0 && skills.length === 1);
  if (whole.length !== expected || problems.length > 0) throw new Error(`${whole.length} sessions were read whole.`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(stderr));
  report(what, time, limits[0]);
  report(`${what}, processor time`, (userCPUTime + systemCPUTime) / 1000);
  report(`${what}, peak memory`, maxRSS / 1024, limits[1], 'MB');
}

const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bench-')));
try {
  const [home, empty, root, other] = ['home', 'empty', 'shop', 'blog'].map((name) => path.join(base, name));
  createProject(other);
  const bytes = writeSessions(home, root, createProject(root));
  if (bytes < BYTES) throw new Error(`The records have only ${bytes} bytes.`);
  measure(`${SESSIONS} sessions of ${(bytes / 1e9).toFixed(2)} GB`, home, root, SESSIONS, [TIME_LIMIT, MEMORY_LIMIT]);
  measure('The same records, from another project', home, other, 0);
  measure('No records', empty, other, 0);
} finally {
  fs.rmSync(base, { recursive: true });
}
