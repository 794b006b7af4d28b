// The shipped panel in Chromium: a 200-turn conversation is opened, and a long reply then streams into it.
import { percentile, report } from './measure';
import { launchChromium, openPanel } from './panelPage';

const TURNS = 200;
const RUNS = 3;
const LIMIT = 50;
const CODE = {
  ts: (n) => `export const fare${n} = (km: number): string => \`\${base + km * ${n}} cents\`; // rounded`,
  python: (n) => `def fare_${n}(km: float) -> str: return f"{base + km * ${n}} cents"  # rounded`,
  rust: (n) => `pub fn fare_${n}(km: u32) -> String { format!("{} cents", BASE + km * ${n}) }`,
  bash: (n) => `for km in $(seq ${n}); do echo "$((base + km)) cents"; done`,
};

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function reply(n, codeLines) {
  const [language, line] = Object.entries(CODE)[n % 4]!;
  return [
    `## Step ${n}`,
    `The **fare** is worked out in \`src/fares.ts:${n + 1}\` and shown by src/ui/price.tsx:12. `.repeat(4),
    times(5, (item) => `- Point ${item}, with \`code\` and *stress*`).join('\n'),
    `\`\`\`${language}\n${times(codeLines, line).join('\n')}\n\`\`\``,
    `| Zone | Cents |\n|---|--:|\n${times(4, (zone) => `| ${zone} | ${zone * 90} |`).join('\n')}\n\n`,
  ].join('\n\n');
}

const turn = (n, text) => ({
  id: `turn-${n}`,
  text: `Question ${n} about @src/fares.ts`,
  chips: [{ label: '@src/fares.ts', kind: 'path', state: 'loaded', tokens: 420, file: '/src/fares.ts' }],
  notices: [],
  reply: text ? [{ type: 'text', text }] : [],
  status: text ? 'done' : 'running',
  sent: { model: { provider: 'openai', model: 'scripted' }, tokens: 5000 },
});

const conversation = {
  type: 'conversation',
  id: 'long',
  title: 'Fares',
  turns: times(TURNS, (n) => turn(n, reply(n, 20))),
};
const streamed = `${times(4, (n) => reply(n, [200, 48, 20, 20][n])).join('')}The end.`;
const stream = [
  { type: 'turn', turn: turn(TURNS, '') },
  ...streamed.match(/[^]{1,24}/g)!.map((text) => ({
    type: 'delta',
    turnId: `turn-${TURNS}`,
    block: { type: 'text', text },
  })),
  { type: 'turn', turn: turn(TURNS, streamed) },
];

/** Runs in the page. Posts four updates every 16 ms, and gives the time between frames until all is drawn. */
async function framesWhilePosting({ json, articles }) {
  const updates = JSON.parse(json);
  const nextFrame = () => new Promise<number>((resolve) => requestAnimationFrame(() => resolve(performance.now())));
  await nextFrame();
  let last = await nextFrame();
  const timer = setInterval(() => updates.splice(0, 4).forEach((update) => postMessage(update, '*')), 16);
  const drawn = document.getElementsByTagName('article');
  const frames: number[] = [];
  for (let quiet = 0; quiet < 30; quiet = updates.length === 0 && drawn.length === articles ? quiet + 1 : 0) {
    const now = await nextFrame();
    frames.push(now - last);
    last = now;
    if (frames.length > 3000) throw new Error(`Only ${drawn.length} of ${articles} turns were drawn.`);
  }
  clearInterval(timer);
  const { scrollHeight, scrollTop, clientHeight } = document.querySelector('[role=log]')!;
  if (scrollHeight - scrollTop - clientHeight > 8) throw new Error('The panel did not stay at the end.');
  return frames;
}

const measure = (page, updates, articles) =>
  page.evaluate(framesWhilePosting, { json: JSON.stringify(updates), articles });

function summarize(what, runs, limit?) {
  const frames = runs.flat();
  report(`${what}, 95th percentile of ${frames.length} frames`, percentile(frames, 0.95));
  report(`${what}, worst frame`, Math.max(...frames), limit);
}

async function main() {
  const browser = await launchChromium();
  const [opening, streaming]: object[][] = [[], []];
  try {
    for (let run = 0; run < RUNS; run++) {
      const page = await openPanel(browser);
      opening!.push(await measure(page, [conversation], TURNS));
      streaming!.push(await measure(page, stream, TURNS + 1));
      const shown = await page.evaluate(() => [...document.querySelectorAll('.reply')].at(-1)?.textContent);
      if (!shown.endsWith('The end.')) throw new Error('The streamed reply was not drawn.');
      await page.close();
    }
    console.log(`Chromium ${browser.version()}, ${RUNS} fresh pages, ${streamed.length} characters streamed in each`);
    summarize(`Opening ${TURNS} turns`, opening);
    summarize('Streaming', streaming, LIMIT);
  } finally {
    await browser.close();
  }
}

void main();
