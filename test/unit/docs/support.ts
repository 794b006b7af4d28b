import { onTestFinished } from 'vitest';
import { loadDocsNames } from '../../../src/core/context/loader';
import { scanForInjection } from '../../../src/core/context/scanner/scanner';
import { DocsSearch } from '../../../src/core/docs/search';
import { Gate } from '../../../src/core/workspace/gate';
import { createWeb } from '../../../src/node/web/web';
import { startWebServer } from '../../support/webServer';
import { expandWith, hostOf } from '../references/support';
import { memoryWorkspace } from '../support/memoryWorkspace';

/** The real search on this thread, with a store in memory. */
export function memoryDocs(workspace) {
  const search = new DocsSearch(workspace, scanForInjection);
  const [names, sites] = [new Map(), new Map()];
  return {
    store: {
      names: async () => [...names].map(([name, target]) => ({ name, target })),
      setName: async (name, target) => void (target ? names.set(name, target) : names.delete(name)),
      copies: async () => [...sites.values()].map(({ copy }) => copy),
      copyOf: async (address) => sites.get(address)?.copy,
      pagesOf: async (address) => sites.get(address).pages,
      save: async (copy, pages) => void sites.set(copy.address, { copy, pages }),
      remove: async (address) => void sites.delete(address),
    },
    projectNames: (gate) => loadDocsNames(gate, { folder: workspace.root }),
    search: (query) => search.answer(query, async (address) => sites.get(address).pages),
    withProgress: (_, work) => work(() => {}),
  };
}

export function docsProject(files = {}, { variables = {}, policy = {}, ...more } = {}) {
  const workspace = memoryWorkspace(files, { variables });
  const docs = memoryDocs(workspace);
  const gate = () => new Gate(workspace, { root: workspace.root, ...policy });
  async function ask(message, rest = {}) {
    const result = await expandWith(gate(), message, { docs, ...more, ...rest });
    const sources = [...result.text.matchAll(/^Source: (.*)/gm)].map(([, source]) => source);
    return { ...result, sources, messages: result.problems.map(({ message }) => message).join('\n') };
  }
  return { workspace, docs, ask, host: (rest = {}) => hostOf(gate(), { docs, ...more, ...rest }) };
}

/** A site on the loopback, and a web that may read it alone. */
export async function serve(routes, timeLimit = undefined) {
  const server = await startWebServer(routes);
  onTestFinished(server.close);
  const web = createWeb((origin) => origin === server.origin, { timeLimit, workerFile: './dist/pageWorker.js' });
  return { ...server, web };
}

export const plain = (body) => [200, { 'content-type': 'text/plain' }, body];
export const redirect = (location) => [302, { location }];

export function page(text, ...links) {
  const navigation = links.map((link) => `<a href="${link}">Next</a>`).join('');
  return [200, { 'content-type': 'text/html' }, `<body><nav>${navigation}</nav><main><p>${text}</p></main></body>`];
}

export const npmPackage = (name, version, files, folder = `node_modules/${name}`) =>
  Object.fromEntries(
    Object.entries({ 'package.json': JSON.stringify({ name, version }), ...files }).map(([file, text]) => [
      `${folder}/${file}`,
      text,
    ]),
  );

export function wheel(site, name, files, version = '2.4.1') {
  const info = `${site}/${name}-${version}.dist-info`;
  return {
    [`${info}/METADATA`]: `Name: ${name}\r\nVersion: ${version}\r\n\r\nPrices rides.\r\n`,
    [`${info}/RECORD`]: Object.keys(files).reduce((rows, file) => `${rows}${file},sha256=x,1\r\n`, ''),
    ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`${site}/${file}`, text])),
  };
}
