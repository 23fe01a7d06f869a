import type { ReactNode } from 'react';
import type { FileReport } from '../../../src/model/report.js';
import { counted } from '../lib/format.js';
import { inOrder } from './in-order.js';
import { Name } from './Text.js';

export function FilesTried({ files }: { files: readonly FileReport[] }): ReactNode {
  if (files.length === 0) return null;
  const found = files.filter(({ status }) => status !== 'missing');
  return (
    <details className="fold">
      <summary>
        {counted(files.length, 'file')} tried, {found.length} found
      </summary>
      <ul className="files">
        {inOrder([...found, ...files.filter(({ status }) => status === 'missing')], ({ path, status, problem }) => (
          <li>
            <span data-tone={{ read: 'clear', missing: 'info', failed: 'critical' }[status]}>{status}</span>
            <code>
              <Name text={problem ? `${path}: ${problem}` : path} length={1_000} />
            </code>
          </li>
        ))}
      </ul>
    </details>
  );
}
