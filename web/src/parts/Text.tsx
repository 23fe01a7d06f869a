// Everything that a server, a file or a model wrote reaches the page through this file.
import { type ReactNode, useState } from 'react';
import { clip, reveal, revealPieces } from '../../../src/base/reveal.js';
import type { Finding } from '../../../src/model/report.js';
import type { Severity } from '../../../src/model/severity.js';
import { numberOf, sentence } from '../lib/format.js';
import { inOrder } from './in-order.js';

/** A browser takes seconds to lay out megabytes of text, so more than this is shown on request. */
const FIRST_SHOWN = 12_000;
const LONGEST_LINE = 4_000;
const ESCAPES_SHOWN = 3;

export const plain = (text: string, length = 200): string => reveal(clip(text, length));

/** One line, isolated so that right-to-left text cannot reorder the words around it. */
export function Name({ text, length = 300 }: { text: string; length?: number }): ReactNode {
  return <bdi>{plain(text, length)}</bdi>;
}

/** One of our own messages, which may quote a server. Words between backticks are set as code. */
export function Message({ text }: { text: string }): ReactNode {
  const parts = plain(sentence(text), LONGEST_LINE).split(/`([^`]+)`/);
  return inOrder(parts, (part, position) => (position % 2 ? <code>{part}</code> : part));
}

export function Path({ steps }: { steps: readonly string[] }): ReactNode {
  return inOrder(steps, (step, position) => (
    <>
      {position > 0 && <span className="path-step"> › </span>}
      <Name text={step} />
    </>
  ));
}

function HiddenRun({ escapes }: { escapes: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const each = escapes.split(/(?=\\)/);
  if (isOpen || each.length <= 2 * ESCAPES_SHOWN) return <span className="hidden-run">{escapes}</span>;
  return (
    <button type="button" className="hidden-run" onClick={() => setOpen(true)} title="Show every character">
      {each.slice(0, ESCAPES_SHOWN).join('')}… <b>{numberOf(each.length)} hidden characters</b>
    </button>
  );
}

function Revealed({ text }: { text: string }): ReactNode {
  return inOrder(revealPieces(text), (piece) => (piece.hidden ? <HiddenRun escapes={piece.text} /> : piece.text));
}

export interface Mark {
  span: [number, number];
  severity: Severity;
}

function marked(text: string, marks: readonly Mark[], from: number, to: number): ReactNode {
  const parts: { text: string; severity?: Severity }[] = [];
  let done = from;
  for (const { span, severity } of marks.toSorted((a, b) => a.span[0] - b.span[0])) {
    const [start, end] = [Math.max(span[0], done), Math.min(span[1], to)];
    if (start >= end) continue;
    parts.push({ text: text.slice(done, start) }, { text: text.slice(start, end), severity });
    done = end;
  }
  parts.push({ text: text.slice(done, to) });
  return inOrder(parts, (part) => {
    const revealed = <Revealed text={part.text} />;
    return part.severity ? <mark data-tone={part.severity}>{revealed}</mark> : revealed;
  });
}

/** A whole text with its evidence marked and its invisible characters shown. A long one opens around the evidence. */
export function FullText({ text, marks = [] }: { text: string; marks?: readonly Mark[] }): ReactNode {
  const [length, setLength] = useState(FIRST_SHOWN);
  const from = Math.max(0, Math.min((marks[0]?.span[0] ?? 0) - length / 40, text.length - length));
  const to = Math.min(text.length, from + length);
  const more = (count: number, where: string): ReactNode =>
    count > 0 && (
      <button type="button" className="more-text" onClick={() => setLength(length * 5)}>
        {numberOf(count)} characters {where}: show more
      </button>
    );
  return (
    <span className="full-text">
      {more(from, 'before')}
      {marked(text, marks, from, to)}
      {more(text.length - to, 'after')}
    </span>
  );
}

type DiffParts = NonNullable<Finding['diff']>;

/** Joins changes that only a space separates, so that a rewritten phrase reads as two phrases, not as mixed words. */
function byPhrase(parts: DiffParts): DiffParts {
  const joined: DiffParts = [];
  let [removed, added] = ['', ''];
  for (const [at, { change, text }] of [...parts, { change: 'same', text: '' } as const].entries()) {
    const isBridge = text === ' ' && removed !== '' && added !== '' && at < parts.length - 1;
    if (change === 'same' && !isBridge) {
      joined.push({ change: 'removed', text: removed }, { change: 'added', text: added }, { change, text });
      [removed, added] = ['', ''];
      continue;
    }
    if (change !== 'added') removed += text;
    if (change !== 'removed') added += text;
  }
  return joined.filter(({ text }) => text);
}

export function Diff({ parts }: { parts: DiffParts }): ReactNode {
  return inOrder(byPhrase(parts), ({ change, text }) => {
    const Tag = ({ same: 'span', added: 'ins', removed: 'del' } as const)[change];
    return (
      <Tag>
        <FullText text={text} />
      </Tag>
    );
  });
}
