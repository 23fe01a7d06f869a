import type { Catalog } from '../model/catalog.js';
import type { OwaspId } from '../model/owasp.js';
import type { Finding } from '../model/report.js';
import type { Kind, Severity } from '../model/severity.js';
import type { Span } from '../secrets/find.js';
import type { Mask } from '../secrets/mask.js';
import type { Field, Listing, Place } from './listing.js';

/** What `atalaya rules`, the docs and SARIF say about a rule. */
export interface RuleInfo {
  id: string;
  kind: Kind;
  /** From both lists: at least one MCP and one ASI. */
  owasp: OwaspId[];
  title: string;
  why: string;
  fix: string;
}

/** Every rule, whatever it reads. `check` does no I/O. An example is plain data, from which its group makes an input. */
export interface Rule<Input, Example = Input> extends RuleInfo {
  /** The docs show the first of each as JSON, and the tests run them all. */
  examples: {
    /** Each gives exactly one finding of this rule. `place` is its path as reports show it, or '' for the whole. */
    flags: [severity: Severity, place: string, example: Example][];
    passes: Example[];
  };
  check(input: Input): Iterable<Hit>;
}

export type AnyRule = Rule<never, unknown>;
export type CatalogRule = Rule<Listing, Catalog>;

/** The rules for one kind of input. */
export interface RuleGroup<Example = unknown> {
  title: string;
  rules: Rule<never, Example>[];
  /** Takes an example along the way that real input of this kind takes. */
  judgeExample(example: Example): Outcome | Promise<Outcome>;
}

/** What findings are about: a server, a setup or a file. */
export interface Subject {
  /** Part of each fingerprint. */
  name: string;
  catalog?: Catalog;
  mask?: Mask;
  origin?: Finding['origin'];
}

/** What a rule has to say. The text may be raw: secrets are masked when it becomes a finding. */
export interface Verdict extends Pick<Finding, 'decoded' | 'diff' | 'related' | 'location'> {
  severity: Severity;
  /** A lower-case clause with no full stop, such as "asks the model for a credential". */
  message: string;
  /** When they differ from the rule's own. */
  kind?: Kind;
  fix?: string;
  /** The probe's rule that could prove or refute it. */
  provable?: string;
  /** When the input holds several subjects. */
  subject?: Subject;
}

/** Words within a catalog's field; all of it without `span`. */
interface InField {
  field: Field;
  span?: Span;
}

/** A place in a catalog; the whole subject without `at`. */
interface AtPlace {
  at?: Place;
  evidence: string;
}

/** A place in a file that is no catalog. The evidence is as written, so that its fingerprint is the same everywhere. */
export interface InFile {
  keys: string[];
  evidence: string;
}

export type Hit = Verdict & (InField | AtPlace | InFile);

export interface Outcome {
  /** The most important first. */
  findings: Finding[];
  /** One line for each rule that crashed. That is lost coverage, which must not pass for a clean result. */
  problems: string[];
}
