import { type ReactNode, useRef } from 'react';
import type { AuditSummary } from '../../../src/ui/protocol.js';
import { request, useAction } from '../lib/api.js';
import { folded, titleOf } from '../lib/format.js';
import { auditPath } from '../lib/router.js';
import { useSession } from '../lib/session.js';
import { Icon } from '../parts/Icon.js';
import { Problem } from '../parts/States.js';

/** Long enough for the browser to have taken the file. */
const DOWNLOAD_MS = 60_000;

async function download(summary: AuditSummary, format: string, extension: string): Promise<void> {
  const response = await request(`${auditPath(summary.id)}/export/${format}`);
  const words = folded(titleOf(summary).slice(0, 50)).match(/[a-z\d]+/g) ?? [];
  const link = document.createElement('a');
  link.download = `${['atalaya', ...words, summary.createdAt.slice(0, 10)].join('-')}.${extension}`;
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

export function ExportMenu({ summary, isMain }: { summary: AuditSummary; isMain: boolean }): ReactNode {
  const menu = useRef<HTMLDivElement>(null);
  const { formats } = useSession();
  const action = useAction();
  function placeBelow(button: HTMLElement): void {
    const { bottom, left } = button.getBoundingClientRect();
    Object.assign(menu.current?.style ?? {}, { top: `${bottom + scrollY + 6}px`, left: `${left}px` });
  }
  const save = (format: string, extension: string): Promise<void> =>
    action.run(() => download(summary, format, extension).then(() => menu.current?.hidePopover()));
  return (
    <>
      <button
        type="button"
        className={isMain ? 'button beacon' : 'button'}
        popoverTarget="export"
        onClick={(event) => placeBelow(event.currentTarget)}
      >
        <Icon name="download" /> Export
      </button>
      <div ref={menu} id="export" className="menu" popover="auto" aria-busy={action.isBusy}>
        {formats.map(({ name: format, extension, label, purpose }) => (
          <button key={format} type="button" onClick={() => save(format, extension)}>
            <b>{label}</b> <small>{purpose}</small>
          </button>
        ))}
        <Problem text={action.problem} />
      </div>
    </>
  );
}
