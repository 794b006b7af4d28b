import { isSent } from '../base/state';
import { listOf, printable, SEPARATOR } from '../base/text';
import { formatOf, THEORY } from '../context/formats/formats';
import { flattenSources, type ContextSection } from '../context/projectContext';
import { withoutKnownFiles, type MissingEnd } from '../request/withoutKnownFiles';

/** What a reader lacks. */
export interface MissingRules {
  /** As the loader gives them, with the introduction first. */
  sections: ContextSection[];
  /** The real paths of the files that it has whole. */
  known: Set<string>;
  missingEnds: Map<string, MissingEnd>;
  /** Short paragraphs that are always sent, after the rules. */
  remarks: string[];
}

export interface DeliveredRules {
  /** Empty when the reader lacks nothing. */
  text: string;
  /** The real paths of the files whose text it holds. */
  files: string[];
}

/** A file, or a section that comes from no file. It is sent whole or not at all. */
interface Piece {
  section: ContextSection;
  name: string;
  realPath?: string;
}

const MOST_NAMES = 40;

/** As many whole files as `fits` allows, the nearest first. The rest are named, and followed by `remedy`. */
export function deliverRules(
  { sections: [introduction, ...sections], known, missingEnds, remarks }: MissingRules,
  fits: (text: string) => boolean = () => true,
  remedy = '',
): DeliveredRules {
  const pieces = nearestFirst(sections).flatMap((section): Piece[] => {
    if (!section.source?.span) return [{ section, name: section.label }];
    return flattenSources([section.source]).flatMap(({ state, span, path, realPath }) => {
      if (!isSent(state) || !span || !realPath || known.has(realPath)) return [];
      const end = missingEnds.get(realPath);
      return { section, realPath, name: end ? `${path} from line ${end.line}` : path };
    });
  });
  const unsent = new Set<Piece>();
  const omitted = new Set<string>();
  const texts = new Map(sections.map((section) => [section, withoutKnownFiles(section, known, { missingEnds })]));

  function setSent(piece: Piece, isIn: boolean): void {
    unsent[isIn ? 'delete' : 'add'](piece);
    const { section, realPath } = piece;
    if (realPath) omitted[isIn ? 'delete' : 'add'](realPath);
    texts.set(section, realPath || isIn ? withoutKnownFiles(section, known, { missingEnds, omitted }) : '');
  }

  function wholeText(): string {
    const names = pieces.filter((piece) => unsent.has(piece)).map(({ name }) => printable(name));
    const rest =
      names.length > 0
        ? `These apply too, but there is no room for them here: ${listOf(names, MOST_NAMES)}. ${remedy}`
        : '';
    const parts = [...texts.values(), rest, ...remarks].filter(Boolean);
    return parts.length > 0 ? [...(introduction ? [introduction.text] : []), ...parts].join(SEPARATOR) : '';
  }

  if (!fits(wholeText())) {
    for (const piece of pieces) setSent(piece, false);
    for (const piece of pieces) {
      setSent(piece, true);
      if (!fits(wholeText())) setSent(piece, false);
    }
  }
  return { text: wholeText(), files: pieces.flatMap((piece) => (!unsent.has(piece) && piece.realPath) || []) };
}

/** The loader puts the nearest rule last, and after it the lists and the theory, which matter less than any rule. */
function nearestFirst(sections: ContextSection[]): ContextSection[] {
  const isRule = ({ source }: ContextSection): boolean => !!source && formatOf(source.file)?.format !== THEORY;
  return [...sections.filter(isRule).reverse(), ...sections.filter((section) => !isRule(section))];
}
