import { messageOf } from '../../../core/base/problems';
import { grouped, plural } from '../../../core/base/text';
import { allSessionsView, sessionView, type SessionsReport } from '../../../core/operations/sessions/views';
import { Gate } from '../../../core/workspace/gate';
import { resolveFrom } from '../../../core/workspace/paths';
import { createDiskWorkspace } from '../../../node/diskWorkspace';
import { readSessions } from '../../../node/sessions/readSessions';
import type { SessionsUpdate } from '../../../pageProtocol';
import type { ContextService } from '../contextService';

const DAY = 86_400_000;
const PROGRESS_EVERY_MS = 200;

/**
 * The page's section on other assistants' sessions. Their records are private, so they are read only on the page's
 * request, are forgotten when the section closes, and are never logged, not even as part of an error.
 */
export class SessionsSection {
  /** Those that the view links to. */
  readonly files = new Set<string>();
  private reading?: AbortController;
  private known?: { report: SessionsReport; gate: Gate; days: number };

  constructor(
    private readonly service: ContextService,
    private readonly post: (update: SessionsUpdate) => void,
  ) {}

  async read(folder: string, days: number): Promise<void> {
    this.close();
    const { signal } = (this.reading = new AbortController());
    const tell = (status: string) => signal.aborted || this.post({ type: 'sessions', status });
    const project = this.service.projects.all.find(({ path }) => path === folder);
    if (!project) return void tell('This folder is no longer open.');
    // The service's own gate would keep what it sees in a cache, and show unsaved text.
    const { policy } = this.service.gate(project);
    const gate = new Gate(createDiskWorkspace({ restricted: policy.restricted }), policy);
    let toldAt = Date.now();
    const onProgress = (done: number, all: number) => {
      if (Date.now() - toldAt < PROGRESS_EVERY_MS) return;
      toldAt = Date.now();
      tell(`Reading the records: ${grouped(done)} of ${grouped(all)}`);
    };
    try {
      const report = await readSessions(gate, { since: Date.now() - days * DAY, signal, onProgress });
      if (signal.aborted) return;
      this.known = { report, gate, days };
      await this.show();
    } catch (error) {
      tell(messageOf(error));
    }
  }

  /** One session, or all. */
  async show(id?: string): Promise<void> {
    const { known } = this;
    if (!known) return;
    const { report, gate, days } = known;
    const session = report.sessions.find((each) => each.id === id);
    const view = session ? sessionView(session, report) : allSessionsView(report, `the last ${plural(days, 'day')}`);
    view.notes.push(...report.problems.map(({ message }) => message));
    const rows = view.tables.flatMap((table) => table.rows);
    for (const row of rows) {
      // A record may name any path, so only the project's own files open.
      const file = row.file && resolveFrom(gate.root, row.file);
      row.file = file && gate.rootOf(file) && (await gate.workspace.stat(file))?.kind === 'file' ? file : undefined;
    }
    if (known !== this.known) return;
    for (const { file } of rows) if (file) this.files.add(file);
    this.post({ type: 'sessions', view, id: session?.id });
  }

  close(): void {
    this.reading?.abort();
    this.known = undefined;
    this.files.clear();
  }
}
