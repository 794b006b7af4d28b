/** A question may be a pasted bug report, whose template, links and version lists say nothing about the code. */
export interface Parts {
  /** The first line. */
  title: string;
  prose: string;
  /** Samples, output and tracebacks. */
  code: string;
}

const COMMENT = /<!--[^]{0,2000}?-->/g;
const LINK = /\bhttps?:\/\/[^\s)>\]]+/g;
const HEADING = /^(#{1,6} [\w ?/&,'-]{1,40}|\*\*[\w ?/&,'-]{1,50}:?\*\*):?$/;
const VERSION = /^[-*\s]*[\w .()-]{1,40}[:= ]\s*[`v]?(\d+\.\d+\S*|None)( .{0,80})?$/;
const CODE = /^(>>>|\.\.\.|\$ |In \[|Out\[|File "|at \S+ ?\(|(from \S+ )?import |def |class |return )/;

export function reportPartsOf(text: string): Parts {
  const [title = '', ...lines] = text.replace(COMMENT, '').split('\n');
  const prose: string[] = [];
  const code: string[] = [];
  let isFenced = false;
  for (const written of lines) {
    const line = written.replace(LINK, '').trim();
    if (/^(```|~~~)[^`]*$/.test(line)) isFenced = !isFenced;
    else if (VERSION.test(line) || (!isFenced && HEADING.test(line))) continue;
    else (isFenced || looksLikeCode(line) ? code : prose).push(line);
  }
  return { title, prose: prose.join('\n'), code: code.join('\n') };
}

function looksLikeCode(line: string): boolean {
  const words = line.split(/\s+/);
  const plain = words.filter((word) => /^\p{L}+[.,:?!]?$/u.test(word));
  return CODE.test(line) || (plain.length <= words.length / 2 && /[=(){}[\]]/.test(line));
}
