/** Shorter lines, such as fences and most headings, turn up in any text. */
const SHORTEST = 16;
/** Gemini CLI lists the project's files too. */
const PATH = /^[\w./-]+$/;

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'" };
/** Copilot CLI escapes the rules that follow a read, as in XML. */
const unescaped = (text) => text.replace(/&(?:amp;)*(amp|lt|gt|quot|apos|#39);/g, (_, name) => ENTITIES[name]);

/** Gives a function that counts the copies of each line of the Markdown `files` in a text. A copy may be in a tag. */
export function lineCounter(files) {
  const byStart = new Map();
  for (const [name, text] of Object.entries(files)) {
    const lines =
      /\.mdc?$/i.test(name) && typeof text === 'string'
        ? unescaped(text)
            .split('\n')
            .map((line) => line.trim())
        : [];
    for (const line of lines.filter((line) => line.length >= SHORTEST && !PATH.test(line))) {
      const start = line.slice(0, SHORTEST);
      byStart.set(start, (byStart.get(start) ?? new Set()).add(line));
    }
  }
  return (written) => {
    const text = unescaped(written);
    const copies = new Map();
    for (let index = 0; index < text.length; index++)
      for (const line of byStart.get(text.slice(index, index + SHORTEST)) ?? [])
        if (text.startsWith(line, index)) copies.set(line, (copies.get(line) ?? 0) + 1);
    return copies;
  };
}
