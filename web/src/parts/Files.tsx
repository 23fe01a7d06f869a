import type { ReactNode } from 'react';
import type { FileReport } from '../../../src/model/report.js';
import { counted } from '../lib/format.js';
import { Advice } from './Advice.js';
import { inOrder } from './in-order.js';
import { Notice } from './States.js';
import { Name } from './Text.js';

export function FilesTried({ files }: { files: readonly FileReport[] }): ReactNode {
  if (files.length === 0) return null;
  const found = files.filter(({ status }) => status !== 'missing');
  const failed = files.filter(({ status }) => status === 'failed');
  return (
    <>
      {failed.length > 0 && (
        <Notice>
          {inOrder(failed, ({ path, problem }) => (
            <p>
              <b>
                <Name text={path} length={1_000} /> could not be read:{' '}
              </b>
              <Advice text={problem ?? ''} />
            </p>
          ))}
        </Notice>
      )}
      <details className="fold">
        <summary>
          {counted(files.length, 'file')} tried, {found.length} found
        </summary>
        <ul className="files">
          {inOrder([...found, ...files.filter(({ status }) => status === 'missing')], ({ path, status }) => (
            <li>
              <span data-tone={{ read: 'clear', missing: 'info', failed: 'critical' }[status]}>{status}</span>
              <code>
                <Name text={path} length={1_000} />
              </code>
            </li>
          ))}
        </ul>
      </details>
    </>
  );
}
