import { type ReactNode, useMemo } from 'react';
import type { Capability } from '../../../src/model/report.js';
import { SEVERITIES } from '../../../src/model/severity.js';
import { counted, folded, matcher, numberOf } from '../lib/format.js';
import { setQuery, useAddress } from '../lib/router.js';
import { Browser, SearchBox } from '../parts/Browser.js';
import { Bars } from '../parts/Severity.js';
import { Empty } from '../parts/States.js';
import { Name, Path } from '../parts/Text.js';
import type { View } from './entries.js';
import { Badges, ItemDetail } from './ItemDetail.js';
import { CAPABILITIES, type Item, itemsOf, textOf } from './items.js';

function ItemRow({ item, showServer }: { item: Item; showServer: boolean }): ReactNode {
  const worst = SEVERITIES.find((level) =>
    item.entries.some(({ finding }) => finding.severity === level && !finding.waived),
  );
  const about = textOf(item.value, 'description') ?? textOf(item.value, 'instructions') ?? '';
  return (
    <span className="row">
      {worst ? <Bars severity={worst} /> : <span />}
      <span className="row-title tags">
        <code className="one-line">
          <Path steps={showServer ? [item.serverLabel, item.name] : [item.name]} />
        </code>
        {worst && <span className="unseen">has a {worst} finding</span>}
        {item.noun !== 'tool' && item.noun !== 'server' && <small>{item.noun}</small>}
        <Badges capabilities={item.capabilities} />
      </span>
      <span className="row-note one-line">
        <Name
          text={about
            .slice(0, 200)
            .replace(/[ \t\r\n]+/g, ' ')
            .trim()}
          length={100}
        />
      </span>
    </span>
  );
}

export function CatalogTab({ view }: { view: View }): ReactNode {
  const query = useAddress().searchParams;
  const [words, only] = [query.get('q') ?? '', query.get('only') ?? ''];
  const isSearching = words !== '';
  const items = useMemo(() => itemsOf(view), [view]);
  const texts = useMemo(
    () => (isSearching ? items : []).map(({ server, value }) => folded(`${server.name} ${JSON.stringify(value)}`)),
    [items, isSearching],
  );
  if (items.length === 0) {
    return (
      <Empty title="No catalog">
        <p>No tool, prompt or resource was listed.</p>
      </Empty>
    );
  }

  const matches = matcher(words);
  const shown = items.filter(
    ({ noun, capabilities }, at) =>
      (!only || noun === only || capabilities.includes(only as Capability)) && matches(texts[at] ?? ''),
  );
  const toolbar = (
    <div className="toolbar">
      <div className="toolbar-fields">
        <SearchBox label="Search the catalog" chosenBy="item" />
        <select
          aria-label="Show only"
          value={only}
          onChange={(event) => setQuery({ only: event.target.value, item: undefined })}
        >
          <option value="">Everything</option>
          <option value="tool">Tools</option>
          <option value="prompt">Prompts</option>
          <option value="resource">Resources</option>
          <option value="template">Templates</option>
          <optgroup label="Capability">
            {Object.entries(CAPABILITIES).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </optgroup>
        </select>
      </div>
      <p role="status">
        {shown.length < items.length && `${numberOf(shown.length)} of `}
        {counted(items.length, 'item')}
        <span>In the order listed</span>
      </p>
    </div>
  );
  return (
    <div className="catalog">
      <Browser
        noun="item"
        parameter="item"
        items={shown}
        toolbar={toolbar}
        empty={<Empty title="Nothing matches" />}
        row={(item) => <ItemRow item={item} showServer={view.report.servers.length > 1} />}
        detail={(item) => <ItemDetail id={view.id} item={item} />}
      />
    </div>
  );
}
