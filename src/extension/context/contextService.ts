import * as vscode from 'vscode';
import { remember } from '../../core/base/memoize';
import type { Problem } from '../../core/base/problems';
import { isSent } from '../../core/base/state';
import { loadTokenCounter } from '../../core/base/tokens';
import type { CheckedProject } from '../../core/context/checks/check';
import type { Candidate } from '../../core/context/formats/discovery';
import type { IncludeGraph } from '../../core/context/includes/includeGraph';
import type { Inspection } from '../../core/context/inspection';
import { flattenSources, type ProjectContext, type Source } from '../../core/context/projectContext';
import type { ShownContext } from '../../core/operations/show';
import type { ReferenceHost } from '../../core/references/reference';
import { CachedWorkspace } from '../../core/workspace/cachedWorkspace';
import type { Gate } from '../../core/workspace/gate';
import { batched } from '../batched';
import { pathOfDocument } from '../workspace/buffers';
import type { Focus } from '../workspace/focus';
import type { Project } from '../workspace/project';
import type { FileEvent, Projects } from '../workspace/projects';
import { Listings } from './listings';
import { ProjectSurvey } from './projectSurvey';
import { SharedResult } from './sharedResult';

/** What the next request would load. */
export interface LiveContext extends ProjectContext {
  project: Project;
  filesInPlay: string[];
  window?: number;
}

type ShownLive = LiveContext & ShownContext;

export type HostFactory = (project: Project, window?: number) => Promise<ReferenceHost>;

const REFRESH_DELAY = 60;
const SEARCH_DELAY = 1500;
// Past this many events in a burst, as in a branch switch, starting afresh is cheaper.
const BURST = 100;

/** The loader's results, kept current for the editor's views. Nothing is loaded until one of them asks. */
export class ContextService implements vscode.Disposable {
  private cache;
  private readonly graphs = new Map<Project, Promise<IncludeGraph>>();
  private readonly listings: Listings;
  private surveys: ProjectSurvey[] = [];
  private liveContext?: Promise<LiveContext | undefined>;
  private inspections?: Promise<{ project: Project; graph: IncludeGraph; inspections: Inspection[] }[]>;
  // Each key in a rule file outdates these two, and `context:` can ask for a diff or a map.
  private readonly shownContext = new SharedResult(async () => this.show(await this.live()));
  private readonly problems = new SharedResult((signal) => this.check(signal));
  private eventsInBurst = 0;
  private readonly endBurst = batched(REFRESH_DELAY, () => (this.eventsInBurst = 0));

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly announce = batched(REFRESH_DELAY, () => this.changed.fire());
  private readonly searchAgain = batched(SEARCH_DELAY, () => {
    for (const survey of this.surveys) survey.searchAgain();
    this.outdate();
  });
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    readonly projects: Projects,
    private readonly focus: Focus,
    private readonly hostOf: HostFactory,
  ) {
    this.cache = new CachedWorkspace(projects.workspace);
    this.listings = new Listings(projects, () => {
      this.problems.outdate();
      this.announce();
    });
    this.reload();
    this.subscriptions = [
      this.announce,
      this.endBurst,
      this.searchAgain,
      this.listings,
      projects.onDidChange(() => this.reload()),
      projects.onDidChangeFile((change) => this.follow(change)),
      projects.onDidChangeActiveFile(() => this.outdate()),
      focus.onDidChange(() => this.forgetAll()),
      // Watchers miss what happens behind links and in excluded folders.
      vscode.window.onDidChangeWindowState(({ focused }) => {
        if (!focused) return;
        this.listings.clear();
        this.forgetAll();
      }),
    ];
  }

  /** Whether anything has asked for the live context yet. */
  hasLoaded = false;

  get readByAgent(): string[] {
    return this.focus.current.readByAgent ?? [];
  }

  live(): Promise<LiveContext | undefined> {
    this.hasLoaded = true;
    return (this.liveContext ??= this.load());
  }

  /** Every context file of every folder, without tokens. */
  survey(): Promise<Inspection[]> {
    return this.inspectAll().then((all) => all.flatMap(({ inspections }) => inspections));
  }

  /** Those of one folder, without a listing of the project. */
  async candidatesOf(project: Project): Promise<Candidate[]> {
    const survey = this.surveys.find((each) => each.project === project);
    return survey ? survey.candidates(this.gate(project)) : [];
  }

  /** What the checks report, which may take seconds. */
  checked(): Promise<Problem[]> {
    return this.problems.get();
  }

  /** What the checks see of the project that has this rule, with all that they have worked out. */
  async checkedProjectOf(file: string): Promise<{ project: Project; checked: CheckedProject } | undefined> {
    const project = this.projects.holding(file);
    const own = (await this.inspectAll()).find((each) => each.project === project);
    const sources = own?.inspections.map(({ source }) => source) ?? [];
    if (!own || !flattenSources(sources).some(({ realPath }) => realPath === file)) return undefined;
    const { checkedRulesOf } = await import('./lazyLoader');
    const [files, rules] = await Promise.all([this.listings.of(own.project), checkedRulesOf(own.graph, sources)]);
    return { project: own.project, checked: { gate: own.graph.gate, files, sources, rules } };
  }

  /** The loader's problems as each project's team file wants them reported. */
  async withTeamLevels(problems: Problem[]): Promise<Problem[]> {
    const [{ readTeamFile, withTeamLevels }, all] = await Promise.all([import('./lazyLoader'), this.inspectAll()]);
    for (const { project, inspections } of all) {
      const sources = inspections.map(({ source }) => source);
      problems = withTeamLevels(await readTeamFile(this.gate(project)), problems, sources);
    }
    return problems;
  }

  /** The live context with what `context:` attaches, which may take seconds. */
  shown(): Promise<ShownLive | undefined> {
    return this.shownContext.get();
  }

  /** The live context, unless `folder` is another open one. Then it is what a new chat would load there. */
  async liveIn(folder: string): Promise<LiveContext | undefined> {
    const live = await this.live();
    const other = this.projects.all.find((project) => project.path === folder && project !== live?.project);
    return other ? this.loadIn(other, []) : live;
  }

  async shownIn(folder: string): Promise<ShownLive | undefined> {
    const [live, context] = await Promise.all([this.live(), this.liveIn(folder)]);
    return context === live ? this.shown() : this.show(context);
  }

  /** The loader's view of a document. Undefined unless it is a context file, or one includes it. */
  async sourceOf(document: vscode.TextDocument): Promise<Source | undefined> {
    const path = pathOfDocument(document);
    const isContextFile = await this.notice(path);
    const isThis = (source: Source) => (source.realPath ?? source.file) === path;
    const isSurveyed = flattenSources((await this.survey()).map(({ source }) => source)).some(isThis);
    if (!isSurveyed && !isContextFile && !this.hasLoaded) return undefined;

    const live = flattenSources((await this.live())?.sources ?? []).filter(isThis);
    if (!isSurveyed && live.length === 0) return undefined;
    const sent = live.find(({ state }) => isSent(state));
    if (sent) return sent;
    const alone = (await this.inspect(path))?.source;
    return (
      alone && {
        ...alone,
        state: live[0]?.state ?? 'inactive',
        reason: live[0]?.reason ?? 'It does not apply to the files in play',
        remedy: live[0]?.remedy,
      }
    );
  }

  /** One file as it would load alone, with tokens. */
  async inspect(file: string): Promise<Inspection | undefined> {
    const project = this.projects.holding(file) ?? this.projects.active;
    if (!project) return undefined;
    const { formatOf, inspect } = await import('./lazyLoader');
    const { format, directory } = formatOf(file) ?? { format: { path: '' }, directory: project.root };
    const options = { window: this.focus.current.window, count: await loadTokenCounter() };
    return inspect(await this.graphOf(project), { file, format, directory }, options);
  }

  /** The files in play as people see them. The root, which `@git` brings in, goes without saying. */
  namesInPlay({ project, filesInPlay }: LiveContext): string[] {
    return filesInPlay.filter((file) => file !== project.root).map((file) => this.gate(project).display(file));
  }

  /** A gate that answers from the cache. */
  gate(project: Project): Gate {
    return this.projects.gate(project, this.cache);
  }

  reload(): void {
    this.listings.reset();
    this.surveys = this.projects.all.map((project) => new ProjectSurvey(project));
    this.forgetAll();
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async load(): Promise<LiveContext | undefined> {
    const { folder, filesInPlay: mentioned } = this.focus.current;
    const project = this.projects.at(folder);
    return project && this.loadIn(project, [...new Set([...mentioned, this.projects.activeFile ?? []].flat())]);
  }

  private async loadIn(project: Project, filesInPlay: string[]): Promise<LiveContext> {
    const { window } = this.focus.current;
    const { loadFromGraph } = await import('./lazyLoader');
    const context = await loadFromGraph(
      await this.graphOf(project),
      this.projects.contextRequest(project, filesInPlay, window),
    );
    return { ...context, project, filesInPlay, window };
  }

  private async show(context: LiveContext | undefined): Promise<ShownLive | undefined> {
    if (!context) return undefined;
    const { project, filesInPlay, window } = context;
    const { show } = await import('../../core/operations/show');
    const kept = { graph: await this.graphOf(project), context };
    const request = this.projects.contextRequest(project, filesInPlay, window);
    return { ...context, ...(await show(await this.hostOf(project, window), request, kept)) };
  }

  private async check(signal: AbortSignal): Promise<Problem[]> {
    const [{ runChecks }, all] = await Promise.all([import('./lazyLoader'), this.inspectAll()]);
    const found = all.map(async ({ project, graph, inspections }) => {
      const sources = inspections.map(({ source }) => source);
      const files = sources.length > 0 ? await this.listings.of(project) : undefined;
      return runChecks(graph, sources, { files, signal });
    });
    return (await Promise.all(found)).flat();
  }

  private inspectAll() {
    const run = async (survey: ProjectSurvey) => {
      const graph = await this.graphOf(survey.project);
      return { project: survey.project, graph, inspections: await survey.run(graph, this.focus.current.window) };
    };
    return (this.inspections ??= Promise.all(this.surveys.map(run)));
  }

  private graphOf(project: Project): Promise<IncludeGraph> {
    return remember(this.graphs, project, async () => {
      const { openGraph } = await import('./lazyLoader');
      return openGraph(this.gate(project), this.projects.contextRequest(project, []));
    });
  }

  /** Returns whether a path is a context file, and has its directory surveyed if so. */
  private async notice(path: string): Promise<boolean> {
    const found = (await import('./lazyLoader')).formatOf(path);
    if (found && this.surveys.filter((survey) => survey.add(found.directory)).length > 0) this.outdate();
    return found !== undefined;
  }

  private follow(event: FileEvent): void {
    const { path, kind } = event;
    if (kind === 'edited') return this.cache.knows(path) ? this.forgetText(path) : undefined;
    if (/\/\.git\//.test(path)) return;
    this.listings.follow(event);
    if (kind === 'created') void this.notice(path);
    // A folder that is moved in may come as one event.
    if (kind === 'created' && !/[^/]\.\w+$|\/node_modules\//.test(path)) this.searchAgain();
    this.endBurst();
    if (++this.eventsInBurst > BURST) return this.forgetAll();
    if (!this.cache.invalidate(path, kind !== 'changed')) return;
    if (kind === 'changed' && !path.endsWith('ignore')) return this.forgetText(path);
    this.graphs.clear();
    this.outdate();
  }

  private forgetText(path: string): void {
    for (const [project, graph] of this.graphs) {
      this.graphs.set(
        project,
        graph.then((opened) => (opened.forget(path), opened)),
      );
    }
    this.outdate();
  }

  private forgetAll(): void {
    this.cache = new CachedWorkspace(this.projects.workspace);
    this.graphs.clear();
    this.outdate();
  }

  private outdate(): void {
    this.liveContext = this.inspections = undefined;
    this.shownContext.outdate();
    this.problems.outdate();
    this.announce();
  }
}
