import highlighter from 'highlight.js/lib/common';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { memo } from '../controls/memo';
import { LONGEST_PIECE } from './pieces';

const highlight = (code: string, language: string) => highlighter.highlight(code, { language, ignoreIllegals: true });

const steps: (() => void)[] = [];

function runNextStep() {
  // After the frame, so that the step and the drawing that it causes are separate tasks.
  requestAnimationFrame(() =>
    setTimeout(() => {
      const step = steps.shift();
      if (steps.length > 0) runNextStep();
      step?.();
    }),
  );
}

function inItsOwnFrame(step: () => void) {
  if (steps.push(step) === 1) runNextStep();
}

const warm = new Set<string>();

/** A language's first use compiles its grammar and then each pattern as it is met: too much for one frame. */
function warmUp(language: string, code: string) {
  if (warm.has(language)) return;
  warm.add(language);
  for (const length of [0, 1, 8, 24, 64, 200]) inItsOwnFrame(() => highlight(code.slice(0, length), language));
}

const COMMON_LANGUAGES = ['ts', 'python', 'js', 'bash', 'json', 'go', 'rust', 'java'];
const SAMPLE = 'f(a: b, "c ${d}") { return `${1}` + \'e\'; } // g\n# h\ndef f(a): pass\nfn f(a) => (a) $(b)';

/** Compiling a grammar is one long step. The usual ones are done when the panel opens, before any reply streams. */
export function warmUpCommonLanguages(): void {
  for (const language of COMMON_LANGUAGES) {
    for (const code of ['', SAMPLE, SAMPLE]) inItsOwnFrame(() => highlight(code, language));
  }
}

/** Plain until it comes into view, so that a long conversation costs only what is read. */
export const Highlighted = memo(({ code, language }: { code: string; language: string }) => {
  const element = useRef<HTMLElement>(null);
  const [seen, setSeen] = useState(false);
  const canHighlight = code.length <= LONGEST_PIECE && highlighter.getLanguage(language) !== undefined;
  useLayoutEffect(() => {
    const target = element.current;
    if (!target || !canHighlight || seen) return;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      warmUp(language, target.textContent);
      inItsOwnFrame(() => setSeen(true));
    });
    observer.observe(target);
    return () => observer.disconnect();
  }, [canHighlight, language]);

  if (!seen || !canHighlight) return <code ref={element}>{code}</code>;
  // The highlighter escapes the text, and adds only spans with class names.
  return <code key="highlighted" dangerouslySetInnerHTML={{ __html: highlight(code, language).value }} />;
});
