import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { OWASP, type OwaspId } from '../../../src/model/owasp.js';
import type { Finding } from '../../../src/model/report.js';
import { ruleOf, useSession } from '../lib/session.js';
import { inOrder } from '../parts/in-order.js';
import { SeverityLabel } from '../parts/Severity.js';
import { Diff, FullText, Message, Name, Path } from '../parts/Text.js';

interface Props {
  finding: Finding;
  /** The whole text that the finding's span counts in. */
  text?: string;
  /** The model's remark on it. */
  comment?: string;
  /** A link to where it is. */
  context?: ReactNode;
  actions?: ReactNode;
}

export function Where({ finding, server }: { finding: Finding; server?: string }): ReactNode {
  const steps = [...(server === undefined ? [] : [server]), ...(finding.path ?? finding.pointer.split('/').slice(1))];
  if (steps.length > 0) return <Path steps={steps} />;
  return finding.location ? <Name text={finding.location.file.replace(/.*[\\/]/, '')} /> : 'as a whole';
}

export function Marks({ finding }: { finding: Finding }): ReactNode {
  return (
    <>
      {finding.origin === 'llm' && <span className="tag llm">LLM's finding</span>}
      {finding.waived && <span className="tag">waived</span>}
    </>
  );
}

/** A long text scrolls in its box and opens at the evidence, which keeps the fix in sight too. */
function Evidence({ finding: { diff, span, evidence, severity }, text }: Props): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const first = box.current?.querySelector<HTMLElement>('mark, ins, del');
    if (box.current && first) box.current.scrollTop = first.offsetTop - box.current.clientHeight / 3;
  }, []);
  const shown = text !== undefined && span ? { text, marks: [{ span, severity }] } : { text: evidence };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div ref={box} className="specimen-text evidence" tabIndex={0}>
      {diff ? <Diff parts={diff} /> : <FullText {...shown} />}
    </div>
  );
}

/** Where a finding is, and its evidence. */
export function Specimen({ finding, text, context }: Props): ReactNode {
  const { decoded } = finding;
  return (
    <figure className="specimen">
      <figcaption>
        <code>
          <Where finding={finding} />
        </code>
        {context}
      </figcaption>
      <Evidence finding={finding} text={text} />
      {decoded !== undefined && (
        <div className="specimen-decoded" data-tone={finding.severity}>
          <span className="label">Decoded, it says</span>
          <FullText text={decoded} />
        </div>
      )}
    </figure>
  );
}

/** All about a finding below its heading. */
export function FindingBody({ finding, text, comment, context, actions }: Props): ReactNode {
  const { why } = ruleOf(useSession(), finding.rule);
  const { location, related, waived } = finding;
  return (
    <>
      <p className="lead">
        <Message text={finding.message} />
      </p>
      {waived && (
        <p className="aside-note">
          <b>Waived{waived.expires && <Name text={` until ${waived.expires}`} />}.</b> <Message text={waived.reason} />
        </p>
      )}
      <Specimen finding={finding} text={text} context={context} />
      <dl className="explained">
        <dt>Fix</dt>
        <dd className="fix">
          <Message text={finding.fix} />
        </dd>
        {why && (
          <>
            <dt>Why it matters</dt>
            <dd>
              <Message text={why} />
            </dd>
          </>
        )}
        {comment !== undefined && (
          <>
            <dt className="llm">The LLM says</dt>
            <dd>
              <FullText text={comment} />
            </dd>
          </>
        )}
        {related && (
          <>
            <dt>Involves</dt>
            <dd>
              {inOrder(related, ({ server, tool, role }) => (
                <div>
                  <code>
                    <Path steps={tool ? [server, tool] : [server]} />
                  </code>{' '}
                  <small>
                    <Name text={role.replaceAll('-', ' ')} />
                  </small>
                </div>
              ))}
            </dd>
          </>
        )}
        <dt>OWASP</dt>
        <dd>
          {inOrder(finding.owasp, (id) => (
            <div>
              <code className="muted">
                <Name text={id} />
              </code>{' '}
              {Object.hasOwn(OWASP, id) && OWASP[id as OwaspId]}
            </div>
          ))}
        </dd>
        {location && (
          <>
            <dt>File</dt>
            <dd>
              <code>
                <Name text={`${location.file}:${location.line}`} length={1_000} />
              </code>
            </dd>
          </>
        )}
        <dt>Fingerprint</dt>
        <dd>
          <code className="muted">
            <Name text={finding.fingerprint} />
          </code>
        </dd>
      </dl>
      {actions}
    </>
  );
}

export function FindingDetail(props: Props): ReactNode {
  const { finding } = props;
  return (
    <article className="stack">
      <header className="stack tight">
        <p className="kicker">
          <SeverityLabel severity={finding.severity} />
          <span>{finding.kind}</span>
          <code>
            <Name text={finding.rule} />
          </code>
          <Marks finding={finding} />
        </p>
        <h3 className="display">
          <Name text={ruleOf(useSession(), finding.rule).title} />
        </h3>
      </header>
      <FindingBody {...props} />
    </article>
  );
}
